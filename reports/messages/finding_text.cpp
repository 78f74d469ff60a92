#include "reports/messages/finding_text.h"

namespace slipfit {
namespace {

using enum FindingKind;
using enum Severity;

constexpr FindingPhrases kPhrases[] = {
    {assumed_rig, "assumed_rig", "assumed-rig", note, "The paper's rig is assumed",
     "No rig file was given. Whatever the command line does not set is as in the paper: two 20 mm "
     "steel balls, 320 mm apart, released at 30°.",
     "Each degree by which your angle differs moves μ by about 0.01.",
     "Run `slipfit init`, enter your own rig, and pass the file with `--rig`."},
    {assumed_rate, "assumed_rate", "assumed-rate", warning, "The frame rate is assumed",
     "The table has frame numbers and no rate, so the paper's rate[ of {rate_hz} frames/s] is "
     "assumed.",
     "A wrong rate gives a wrong {result}.", "Give the camera's capture rate with `--fps`."},
    {inferred_units, "inferred_units", "inferred-units", note, "The table's units were inferred",
     "The table leaves units out, so they were inferred from the motion[ ({subject})].",
     "If they are wrong, so is {result}.", "Name the units in the headings, as in \"x (mm)\"."},
    {chosen_track, "chosen_track", "chosen-track", note, "One of several tracks was taken",
     "The file holds several tracks[, and \"{subject}\" was taken].",
     "{result} is right only if that track is the lower ball's.",
     "To take another, set `table.track`."},
    {regridded_times, "regridded_times", "regridded-times", note,
     "Rounded times were put back on their grid",
     "The table's times were rounded, and were put back on a uniform grid[ of {rate_hz} "
     "frames/s][; none moved by more than {largest_shift_s:milli} ms].",
     "The rounding no longer adds to the error of {result}.",
     "Check that this is the camera's rate."},
    {filtered_input, "filtered_input", "filtered-input", warning, "The track was smoothed",
     "The program that exported the table had smoothed it[ ({subject})].",
     "Smoothing hides noise and rounds the start, so {result} may be biased and its uncertainty "
     "too small.",
     "Export the raw coordinates."},
    {damaged_file, "damaged_file", "damaged", warning, "The file is damaged",
     "The file is cut short or damaged[ from frame {first_bad_frame:0}][: {frames_read:0} of "
     "{frames_expected:0} frames could be read].[ That cost {launches_lost#launch}.]",
     "Only what is whole went into {result}.", "Copy the file from the camera again."},
    {timestamp_gap, "timestamp_gap", "dropped-frames", warning, "Frames are missing",
     "The timestamps show a gap[ of {missing_frames#frame}][ before {frames}].",
     "Each frame keeps its true time, so {result} is unaffected.",
     "Record to a faster card, let the camera cool, and use the original file."},
    {repeated_frames, "repeated_frames", "dropped-frames", warning, "Frames are repeated",
     "The picture stands still[ in {frames}], where the file repeats the frame before.",
     "The repeats were left out, so {result} is unaffected.",
     "Use the camera's original file: an export at another rate repeats frames."},
    {interlaced_video, "interlaced_video", "interlaced", note, "The video is interlaced",
     "Each frame holds two fields from different moments, and only one was used.",
     "Positions are a little less precise.", "Record in a progressive mode."},

    {no_led, "no_led", "no-led", warning, "No LED was found",
     "No LED switched in view, so the release was taken from the motion.",
     "μ is less certain, and no measured detachment tests the model.",
     "Keep both LEDs in view, or point at them with `slipfit setup`."},
    {one_led, "one_led", "one-led", warning, "Only one LED was found",
     "Only one LED switched[: none marked the {subject}].",
     "[{=release}The release was taken from the motion, so μ is less certain.][{=detach}No "
     "measured detachment tests the model.]",
     "Check the contacts, keep both LEDs in view, or point at them with `slipfit setup`."},
    {false_start, "false_start", "false-start", note, "A false start was passed over",
     "LED 1 switched[ at {frames}], and no launch followed.", "It has no effect on μ.",
     "If the body did slide there, see what was found with `slipfit setup`."},
    {launch_lost, "launch_lost", "launch-lost", warning, "A launch could not be measured",
     "A launch[ between {frames}] could not be measured[: {subject}].", "It has no part in μ.",
     "Keep the ball in view until it lands; `slipfit setup` shows what was found."},
    {no_ruler_offset, "no_ruler_offset", "ruler-offset", warning, "The ruler's place is not given",
     "The rig file does not say where the ruler lies[, so its edge was taken to be "
     "{assumed_toward_camera_mm:2} mm toward the camera from the ball's path and "
     "{assumed_above_mm:2} mm above it].",
     "Parallax leaves the scale uncertain[ by {scale_u:%}], which is in the uncertainty of μ.",
     "Measure `ruler.toward_camera_mm` and `ruler.above_mm`, to half a millimetre."},
    {scale_from_marks, "scale_from_marks", "scale-from-marks", note,
     "The scale comes from two marks",
     "The scale comes from the two marks in the rig file, not from the ruler's ticks.",
     "It is uncertain[ by {scale_u:%}], and two marks show neither perspective nor distortion: a "
     "turned camera bends the track, and can fail the checks.",
     "Film square to the groove, or better, a millimetre ruler along it."},
    {camera_moved, "camera_moved", "camera-moved", note, "The camera moved",
     "The picture swayed[ by {sway_px:2} px] during the launch.",
     "The sway was measured and removed.", "A tripod gives a more precise track."},
    {ball_hidden, "ball_hidden", "ball-hidden", note, "The ball was not seen in some frames",
     "The ball was hidden or unclear[ in {frames}].",
     "Those frames were left empty, never filled in.", "Keep hands and leads out of the view."},
    {cues_disagree, "cues_disagree", "cues-disagree", warning, "Two measures of the ball disagree",
     "Two independent cues to the ball's place disagree[ by {disagreement:%} of its travel].",
     "The disagreement is in the uncertainty of μ.",
     "Move the lamps further away, and look at the circles on the frames."},
    {travel_mismatch, "travel_mismatch", "travel", warning, "The travel does not match the rig",
     "The ball's travel[, {measured_mm:4} mm,] is not what the rig allows[ ({expected_mm:4} mm)].",
     "The scale, the body's length or the release angle is wrong, and μ with it.",
     "Measure the length, the angle and the ruler's place again."},
    {ruler_offset_mismatch, "ruler_offset_mismatch", "ruler-offset", warning,
     "The ruler is not where the rig file puts it",
     "The ruler's edge is not seen where its stated offset puts it[, but {mismatch_mm:2} mm away].",
     "The offset was distrusted, which leaves the scale uncertain[ by {scale_u:%}].",
     "Measure `ruler.toward_camera_mm` and `ruler.above_mm` again, to the graduated edge, and mind "
     "their signs."},

    {wrong_rate, "wrong_rate", "time-base", problem, "The frame rate does not fit the motion",
     "The motion does not fit the stated rate[ of {stated_rate_hz} frames/s][; it fits "
     "{suggested_rate_hz~suggested_rate_u_hz}][ ± {suggested_rate_u_hz:2}][{suggested_rate_hz?} "
     "frames/s best].",
     "μ is given for the stated rate[; at the rate that fits it would be "
     "{implied_mu~implied_mu_u}][ ± {implied_mu_u:2}].",
     "Check the camera's capture rate, and that every frame was counted; then give `--fps`."},
    {too_fast, "too_fast", "time-base", problem, "The ball is faster than physics allows",
     "The ball moves faster than it could with no friction at all[: {speed_m_s:3} m/s against "
     "{limit_m_s:3} m/s].",
     "No μ explains that, so the time base or the scale is wrong.",
     "Check the capture rate, the frame numbers and the unit of length."},
    {rate_changes, "rate_changes", "time-base", problem, "The frame rate changes within the launch",
     "The pace of the recording changes[ near {frames}][ by a factor of {rate_ratio:2}], as in a "
     "phone's slow-motion export.",
     "No single rate fits such a speed ramp, so μ cannot be trusted.",
     "Fetch the original from the phone, not a shared or exported copy."},
    {hidden_drop, "hidden_drop", "dropped-frames", warning, "Frames were dropped or repeated",
     "The times run evenly, but the motion does not[{missing_frames>0}: it skips "
     "{missing_frames#frame}][{missing_frames<0}: it stalls for {missing_frames#frame}][ before "
     "{frames}].",
     "The time axis was repaired there[, which moved μ by {mu_shift:+}].",
     "Record to a faster card, use the original file, and check the frame numbers."},
    {outlier, "outlier", "outlier", warning, "Stray points were set aside",
     "The track jumps off its course[ at {frames}][, by up to {largest_residual_mm:2} mm][, by up "
     "to {largest_residual:unit} in {channel}].",
     "What was read there was not fitted[, which moved {result} by {mu_shift:+}].",
     "Look there for a typing error, or for something in front of the ball."},
    {pushed, "pushed", "pushed", warning, "The body was pushed",
     "The body did not start from rest[: it left at {push_rad_s~push_u_rad_s} ± {push_u_rad_s:2} "
     "rad/s].",
     "That velocity was fitted[, which moved μ by {mu_shift:+}].",
     "Withdraw the stopper cleanly, without touching the body."},
    {friction_law, "friction_law", "friction-law", problem, "Another friction law fits better",
     "Another friction law fits the track better[{=viscous}: viscous friction][, with μ = {mu:3} + "
     "{sigma:2} s/m × speed][{=stribeck}: Stribeck's][, in which μ goes from {mu_static:3} at rest "
     "to {mu:3} beyond about {v_s:2} m/s][{=coulomb}: Coulomb's, which does not depend on "
     "speed][{=separate}: one with μ = {mu:3} on the floor and {mu_wall:2} on the wall].",
     "The μ that is given is then only an average over this launch.",
     "Look for oil, dirt or sticking in the grooves.[{=viscous} To fit that law, give `--law "
     "viscous`.][{=stribeck} To fit that law, give `--law stribeck`.][{=coulomb} To fit that law, "
     "give `--law coulomb`.][{=separate} To fit the two apart, give `--separate-friction`.]"},
    {detachment, "detachment", "detachment", problem, "Detachment is not as predicted",
     "LED 2 disagrees with the prediction[: it switched {measured_s~u_s} s after the release, "
     "against {predicted_s~u_s} ± {u_s:2} s][: it switched with the ball at {measured_mm~u_mm} mm, "
     "against {predicted_mm~u_mm} ± {u_mm:2} mm].",
     "The model failed a test that was held out of the fit, so μ is in doubt.",
     "Check the wall's contact and that the wall is upright, then the angle and the length."},
    {reference_differs, "reference_differs", "reference", warning, "μ differs from the reference",
     "The fitted μ[, {mu~u} ± {u:2},] differs from the reference[, {reference_mu~reference_u} ± "
     "{reference_u:2}].",
     "The reference has no part in the fit, and this is no failure of the model: a tilt test "
     "measures static friction, which is often higher.",
     "Repeat the reference test on the same, cleaned surfaces."},
    {scatter, "scatter", "scatter", warning, "The launches differ",
     "The launches differ by more than their own uncertainties[: their true values spread with a "
     "standard deviation of {between_launch_sd:2}].",
     "The pooled interval is wider for it.",
     "Clean the surfaces, release in the same way each time, and look for a trend."},
    {wrong_input, "wrong_input", "wrong-input", problem, "A stated value does not fit the motion",
     "The track fits well only with another value[{=launch.angle}: a release angle of "
     "{fitted:degrees}, not {stated:degrees}][{=launch.start_xi}: a start at {fitted:milli} mm, "
     "not {stated:milli} mm][{=ruler.scale}: a scale of {fitted~u}, not {stated}][{=release_time}: "
     "a release at {fitted~u} s, not {stated~u} s][: {subject} was given as {set_to}, and the fit "
     "moved it to {moved_to:4}].",
     "{result} rests on a value that seems to be wrong[; with the one that fits it would be "
     "{implied_mu~implied_mu_u}].",
     "[{=launch}Measure the release position again, and correct the rig file.][{=ruler}Check the "
     "ruler's place and the unit of length.][{=release}Check the stopper's contact, or that the "
     "table starts at rest.][{set_to?}Measure it again, and mind its unit.]"},
    {unexplained, "unexplained", "unexplained", problem, "The residuals have a pattern",
     "The residuals have a pattern that no known fault explains[: {rms_mm:2} mm RMS, where noise "
     "allows {expected_mm:2} mm][: {rms:unit} RMS in {channel}, where noise allows "
     "{expected:unit}].",
     "The model does not describe this track, so {result} may be off by more than its uncertainty.",
     "Check the rig's dimensions and the scale, and that nothing touched the body.[{rms?} Look "
     "also for a hand at the start (see `--from`), a camera that is not square on, and air drag.]"},
    {inseparable, "inseparable", "inseparable", warning, "The data cannot separate the parameters",
     "The data cannot tell some parameters apart[ ({subject})][: their correlation is "
     "{correlation:3}].",
     "Only a combination of them is well known.",
     "Fit fewer of them, or add launches with other starting conditions."},
    {near_limit, "near_limit", "near-limit", note, "The interval is lopsided",
     "μ is close to a limit[ at {limit_mu:4}]: it cannot be negative, nor so high that the body "
     "rests.",
     "Its 95 % interval is lopsided, so quote the interval, not ± u.",
     "Near the sticking limit, release from a larger angle."},
    {excluded, "excluded", "excluded", note, "A launch was left out",
     "The launch was left out on request[: {subject}].", "It has no part in the pooled {result}.",
     "State the reason wherever you quote the result."},
    {not_fitted, "not_fitted", "not-fitted", warning, "A launch could not be fitted",
     "The launch gave no result[: {subject}].", "It has no part in the pooled {result}.",
     "Look at its table, and film it again if need be."},

    {assumed_values, "assumed_values", "assumed-values", warning, "Default values are assumed",
     "Some symbols were neither set nor fitted, and took their defaults[: {subject}].",
     "The result holds only for a rig with these values.",
     "Measure yours, and give them with `--set`."},
    {undetermined, "undetermined", "undetermined", warning,
     "The track does not determine every parameter",
     "The track says too little about some of what was fitted[: {subject}].",
     "Such a value is too uncertain to quote.",
     "Record a motion in which it matters, or give it with `--set` and fit the rest."},
    {model_ends, "model_ends", "model-ends", warning, "The model holds for part of the track",
     "The model holds only for part of the track[, from {start_s:3} s on][{=hand}: before that, a "
     "hand held or pushed the body][, up to {time_s:3} s][{=lift_off}: there a support lifts off "
     "the floor][{=chaos}: after that, errors grow too fast to predict].",
     "The result rests on that part alone.",
     "[{time_s?}Start more gently, or cut the track there.][{=hand}Check that the body was free by "
     "then; if not, start later with `--from`.]"},
    {pivot_found, "pivot_found", "pivot-found", note, "The pivot was found from the arcs",
     "The pivot was found from the balls' arcs[, at pixel {x_px:0}, {y_px:0}][; their radius is "
     "{length_px:4} px][, and they are round to {arc_rms_px:2} px RMS].",
     "All angles are measured about that point.",
     "Check that the camera faces the plane of the swing."},
};

constexpr FindingPhrases kOther{
    {}, "other", "other", warning, "Something unusual was seen", "[{subject}]", "", ""};

}  // namespace

const FindingPhrases& phrases_of(FindingKind kind) {
  for (const FindingPhrases& phrases : kPhrases) {
    if (phrases.kind == kind) return phrases;
  }
  return kOther;
}

}  // namespace slipfit
