// The commands that help to write a rig file.
#include <fmt/format.h>

#include "acquisition/config/rig_file.h"
#include "acquisition/config/rig_text.h"
#include "app/capture_rate.h"
#include "app/inputs.h"
#include "app/launch_choices.h"
#include "app/output_claim.h"
#include "app/public_errors.h"
#include "app/rig_options.h"
#include "base/input_error.h"
#include "reports/messages/safe_text.h"
#include "reports/output_files.h"
#include "reports/setup/setup_page.h"
#include "slipfit/slipfit.h"

namespace slipfit {

namespace {

// Whatever passes in front of something bright makes it switch like an LED. Only a ball that
// travels between the switches shows that they are a ladder's.
RecordingSurvey survey_of(const VideoSource& video, const Rig& rig, double rate_hz) {
  RecordingSurvey survey = survey_recording(video, groove_options(rig, rate_hz));
  if (survey.ball || !survey.release_led) return survey;
  return {.error =
              "No launch of the ladder was found. Give the lower ball at rest as hints.ball, or "
              "for another experiment its body and two marks of a known length; `slipfit setup` "
              "lets you click on them."};
}

Answer write_setup_page(const SetupOptions& options) {
  check_is_readable(options.video);
  RigFileContents contents{.rig = rig_from(options.rig)};
  std::string name = (options.video / "").parent_path().filename().string();
  if (const auto& rig_file = options.rig.file) {
    const std::vector<std::string> named = inputs_named_in(*rig_file);
    for (const std::string& input : named) {
      contents.inputs.emplace_back(input, rig_from(options.rig, input));
    }
    if (std::string own = override_for(options.video, named); !own.empty()) name = std::move(own);
  }

  const Rig& rig = contents.rig_for(name);
  if (options.number_output) {
    check_is_writable(options.output_file.parent_path(), "#");
  } else {
    claim_file(options.output_file, {options.video, options.rig.file.value_or(""),
                                     rig.camera.calibration_file.value_or("")});
  }
  const auto video = open_video(options.video);
  const std::optional<CaptureRate> rate = capture_rate(video->info(), rig);
  const RecordingSurvey survey = survey_of(*video, rig, rate ? rate->hz : kProvisionalRateHz);
  std::string html = setup_page_html(*video, name, survey, contents);
  std::filesystem::path page = options.output_file;
  if (options.number_output) {
    page = write_numbered_file(page, std::move(html));
  } else {
    write_file(page, std::move(html));
  }
  return {fmt::format(
      "{}\nWrote {}. Open it in a browser, correct what is wrong, and save the rig file.\n",
      survey.error.empty() ? "Found the launch, the ball and the ruler." : printable(survey.error),
      printable(page.string()))};
}

}  // namespace

Answer setup(const SetupOptions& options) {
  return with_public_errors([&] { return write_setup_page(options); }, options.stop);
}

Answer init(const std::filesystem::path& rig_file) {
  return with_public_errors([&] {
    if (std::filesystem::is_regular_file(rig_file) && !is_stream(rig_file)) {
      throw InputError(rig_file.string(), "it exists already, and was left as it is",
                       "Edit it, or give another name");
    }
    write_file(rig_file, rig_template());
    return Answer{
        fmt::format("Wrote {0}. Enter what you have measured of your rig, and then run\n"
                    "  slipfit analyze VIDEO --rig {0}\n",
                    printable(rig_file.string()))};
  });
}

}  // namespace slipfit
