#include "reports/inspection/led_table.h"

#include <fmt/format.h>

#include "reports/inspection/finding_lines.h"
#include "reports/tables/csv.h"

namespace slipfit {

std::string led_csv(const std::vector<TimedLed>& leds) {
  CsvWriter table({"led", "frame", "state", "u_frames"});
  for (std::size_t led = 0; led < leds.size(); ++led) {
    for (const LedSwitch& change : leds[led].switches) {
      table.add_row({led + 1, fmt::format("{:.3f}", change.frame), change.comes_on ? "on" : "off",
                     fmt::format("{:.3f}", change.u_frames)});
    }
  }
  return table.text();
}

std::string led_summary(const std::vector<TimedLed>& leds, const VideoInfo& video) {
  std::string text;
  for (std::size_t led = 0; led < leds.size(); ++led) {
    const auto& [place, switches] = leds[led];
    text += fmt::format("LED {} at {:.0f},{:.0f}: ", led + 1, place.centre.x, place.centre.y);
    text += switches.empty()
                ? "it never switches. Check that --at is on the LED.\n"
                : fmt::format("{} switch{}.\n", switches.size(), switches.size() == 1 ? "" : "es");
  }
  return text + finding_lines(video.findings);
}

}  // namespace slipfit
