// The commands that measure any video, with no model behind them.
#include "app/inputs.h"
#include "app/output_claim.h"
#include "app/pointing.h"
#include "app/public_errors.h"
#include "base/input_error.h"
#include "reports/inspection/led_table.h"
#include "reports/inspection/track_table.h"
#include "reports/output_files.h"
#include "slipfit/slipfit.h"
#include "tracking/leds/time_leds.h"

namespace slipfit {
namespace {

std::unique_ptr<VideoSource> open_for(const std::filesystem::path& video,
                                      const std::filesystem::path& output_file) {
  check_is_readable(video);
  claim_file(output_file, {video});
  return open_video(video);
}

}  // namespace

Answer track(const TrackOptions& options) {
  return with_public_errors(
      [&] {
        const auto video = open_for(options.video, options.output_file);
        if (options.balls.empty()) {
          throw InputError(options.video.string(), "no ball was given",
                           "Point at one with --ball X,Y,RADIUS");
        }
        const BodyTracks tracks =
            follow_balls(*video, options.balls, options.first_frame, options.last_frame);
        write_file(options.output_file, track_csv(tracks, video->info(), options.frame_rate_hz));
        return Answer{track_summary(tracks, video->info(), options.frame_rate_hz)};
      },
      options.stop);
}

Answer leds(const LedOptions& options) {
  return with_public_errors(
      [&] {
        const auto video = open_for(options.video, options.output_file);
        std::vector<Pixel> places;
        for (const PointInPicture& led : options.leds) places.push_back({led.x_px, led.y_px});
        const std::vector<TimedLed> timed = time_leds(*video, places);
        write_file(options.output_file, led_csv(timed));
        return Answer{led_summary(timed, video->info())};
      },
      options.stop);
}

}  // namespace slipfit
