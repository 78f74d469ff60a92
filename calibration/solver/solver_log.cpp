#include "calibration/solver/solver_log.h"

#include <glog/logging.h>

namespace slipfit {

void silence_solver_log() { FLAGS_minloglevel = google::GLOG_FATAL; }

}  // namespace slipfit
