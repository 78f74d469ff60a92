#include "acquisition/video/video_log.h"

#include "acquisition/video/libav.h"

namespace slipfit {

void silence_video_log() { av_log_set_level(AV_LOG_QUIET); }

}  // namespace slipfit
