// Each command's options, and its call of the library.
#include <fmt/format.h>

#include <memory>

#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/progress_bar.h"
#include "base/text.h"
#include "reports/messages/safe_text.h"
#include "slipfit/slipfit.h"

namespace slipfit::cli {
namespace {

using Count = Option::Count;
using Text = const std::string&;

template <typename T>
auto store(T& target) {
  return [&target](Text text) { target = text; };
}

template <typename T, typename Parse>
auto store(T& target, Parse parse) {
  return [&target, parse](Text text) { target = parse(text); };
}

template <typename T, typename Parse>
auto append(std::vector<T>& target, Parse parse) {
  return [&target, parse](Text text) { target.push_back(parse(text)); };
}

auto set(bool& target, bool value) {
  return [&target, value](Text) { target = value; };
}

template <typename T>
Option output_option(T& target, Text value, Text help, Count count = Count::optional) {
  return {"--output", value, help, store(target, parse_path), count, "-o"};
}

Option video_argument(std::filesystem::path& video) {
  return {"VIDEO", "", "A video, or a folder of numbered images", store(video), Count::required};
}

Option model_argument(std::string& model, Text help, Count count) {
  return {.name = "MODEL", .help = help, .take = store(model), .count = count, .choices = models()};
}

Option rig_option(RigOptions& rig) {
  return {"--rig", "FILE", "The rig file; without one, the paper's rig is assumed",
          store(rig.file)};
}

Option set_option(std::vector<std::string>& settings, Text help) {
  return {"--set", "KEY=VALUE", help, append(settings, parse_setting), Count::any};
}

Option fps_option(std::optional<double>& rate_hz) {
  return {"--fps", "HZ", "The rate that the camera filmed at", store(rate_hz, parse_rate)};
}

Option ball_option(std::vector<BallInPicture>& balls, Count count) {
  return {"--ball", "X,Y,RADIUS", "A ball or marker in frame --from, in pixels; once for each",
          append(balls, parse_ball), count};
}

Option from_option(int& frame) {
  return {"--from", "FRAME", "The first frame, counted from 0", store(frame, parse_count)};
}

Option to_option(std::optional<int>& frame) {
  return {"--to", "FRAME", "The last frame", store(frame, parse_count)};
}

Option json_option(bool& json) { return {"--json", "", "Print JSON", set(json, true)}; }

Option threads_option() {
  return {"--threads", "N", "The most threads to use (default: one a core)",
          [](Text text) { limit_threads(parse_count(text)); }};
}

int show(const Answer& answer, bool json = false) {
  fmt::print("{}", json ? answer.json : answer.text);
  return kDone;
}

int run_analyze(AnalyzeOptions& options, Text command_line, bool json) {
  options.command = command_line;
  const Result result = [&] {
    ProgressBar bar;
    options.progress = bar.callback();
    return analyze(options);
  }();
  const std::string report = printable((*options.output_folder / "report.html").string());
  show({fmt::format("{}Report: {}\n", result.text, report), result.json}, json);
  std::vector<std::string> messages;
  for (const Result::FailedInput& input : result.failed_inputs) messages.push_back(input.message);
  if (!messages.empty()) throw Error(joined(messages, "\n"));
  return kDone;
}

Command analyze_command() {
  const auto o = std::make_shared<AnalyzeOptions>();
  const auto json = std::make_shared<bool>();
  o->output_folder = "slipfit-results";
  const auto add_symbols = [o](Text text) {
    for (const std::string_view symbol : split(text, ',')) o->fit.emplace_back(trimmed(symbol));
  };
  return {
      "analyze",
      "Measure launches, fit the friction, and judge the model",
      {{"INPUT", "", "Videos, tables, Tracker projects, folders of them, or earlier results",
        append(o->inputs, std::identity()), Count::at_least_one},
       rig_option(o->rig),
       fps_option(o->rig.frame_rate_hz),
       set_option(o->rig.settings, "Override a key of the rig file, or set a model's symbol"),
       output_option(o->output_folder, "DIR", "Where to write (default: slipfit-results)"),
       {.name = "--law",
        .value = "LAW",
        .help = "The friction law to fit",
        .take = [o](Text law) { o->rig.settings.push_back("fit.law=" + law); },
        .choices = {"coulomb", "viscous", "stribeck"}},
       {"--separate-friction", "", "Fit the floor's and the wall's friction apart",
        [o](Text) { o->rig.settings.emplace_back("fit.separate_friction=true"); }},
       {"--exclude", "[FILE:]LAUNCH=REASON", "Leave a launch out, and record why",
        append(o->excluded, parse_excluded), Count::any},
       {"--overlay", "", "Also write each launch as a slowed video, with the measurement drawn on",
        set(o->overlay, true)},
       {"--fresh", "", "Measure again even the videos that have not changed", set(o->reuse, false)},
       {.name = "--model",
        .value = "MODEL",
        .help = "What was filmed, by default the ladder",
        .take = store(o->model),
        .choices = models()},
       {"--fit", "SYMBOL,...", "What to fit of the sleigh or the pendulums", add_symbols,
        Count::any},
       ball_option(o->balls, Count::any),
       from_option(o->first_frame),
       to_option(o->last_frame),
       json_option(*json),
       threads_option()},
      {"slipfit analyze examples/bench.mp4 --rig examples/bench.toml -o bench",
       "slipfit analyze examples/table1.csv --fps 120 -o table1",
       "slipfit analyze examples/pendulums/track.csv --model pendulums --fit l,r,beta,kd"},
      [o, json](Text command_line) { return run_analyze(*o, command_line, *json); }};
}

Command init_command() {
  const auto path = std::make_shared<std::filesystem::path>("rig.toml");
  return {"init",
          "Write a commented rig file to fill in",
          {{"FILE", "", "Its name (default: rig.toml)", store(*path)}},
          {"slipfit init"},
          [path](Text) { return show(init(*path)); }};
}

Command setup_command() {
  const auto o = std::make_shared<SetupOptions>();
  o->output_file = "setup.html";
  return {"setup",
          "Write a page for checking and correcting what is found in a video",
          {video_argument(o->video), rig_option(o->rig), fps_option(o->rig.frame_rate_hz),
           set_option(o->rig.settings, "Override a key of the rig file"),
           output_option(o->output_file, "FILE", "The page (default: setup.html)")},
          {"slipfit setup examples/bench.mp4 --rig examples/bench.toml"},
          [o](Text) { return show(setup(*o)); }};
}

Command probe_command() {
  struct Options {
    std::filesystem::path input;
    RigOptions rig;
    bool json = false;
  };
  const auto o = std::make_shared<Options>();
  return {
      "probe",
      "Show how a video or a table is read",
      {{"INPUT", "", "A video, a folder of images or a table", store(o->input), Count::required},
       json_option(o->json),
       rig_option(o->rig),
       set_option(o->rig.settings, "Override a key of the rig file, such as table.separator")},
      {"slipfit probe examples/bench.mp4", "slipfit probe examples/table1.csv --json"},
      [o](Text) { return show(probe(o->input, o->rig), o->json); }};
}

Command compare_command() {
  const auto o = std::make_shared<CompareOptions>();
  const auto json = std::make_shared<bool>();
  return {"compare",
          "Give the difference in mu between two results, with its own uncertainty",
          {{"A", "", "An output folder, or its results.json", store(o->first), Count::required},
           {"B", "", "Another", store(o->second), Count::required},
           {"--new-rig", "", "The rig was set up anew between the two, so no error cancels",
            set(o->same_rig, false)},
           json_option(*json),
           output_option(o->output_folder, "DIR", "Also write the comparison as a page and JSON")},
          {"slipfit compare bench table1"},
          [o, json](Text) { return show(compare(*o), *json); }};
}

Command plan_command() {
  const auto o = std::make_shared<PlanOptions>();
  const auto json = std::make_shared<bool>();
  return {
      "plan",
      "Before filming: will it move, for how many frames, and how sure will mu be",
      {{"--mu", "MU", "The friction that you expect (default: 0.2)", store(o->mu, parse_number)},
       {"--launches", "N", "How many you will film (default: 5)",
        store(o->launches, parse_positive_count)},
       {"--noise-mm", "MM", "The error of one position (default: 0.05; by eye, about 1)",
        store(o->tracking_noise_mm, parse_number)},
       {"--scatter", "SD", "How much mu differs between launches (default: 0)",
        store(o->mu_scatter_sd, parse_number)},
       {"--no-leds", "", "There will be no LEDs in the picture", set(o->has_leds, false)},
       rig_option(o->rig),
       fps_option(o->rig.frame_rate_hz),
       set_option(o->rig.settings, "Override a key of the rig file"),
       json_option(*json)},
      {"slipfit plan --mu 0.3 --set launch.angle_deg=40 --launches 10"},
      [o, json](Text) { return show(plan(*o), *json); }};
}

Command track_command() {
  const auto o = std::make_shared<TrackOptions>();
  return {"track",
          "Follow any balls on any paths",
          {video_argument(o->video), ball_option(o->balls, Count::at_least_one),
           from_option(o->first_frame), to_option(o->last_frame), fps_option(o->frame_rate_hz),
           output_option(o->output_file, "FILE", "The CSV file to write", Count::required),
           threads_option()},
          {"slipfit track examples/bench.mp4 --ball 1017,406,46 --from 45 --to 190 -o ball.csv"},
          [o](Text) { return show(track(*o)); }};
}

Command leds_command() {
  const auto o = std::make_shared<LedOptions>();
  return {"leds",
          "Time every switch of any LEDs",
          {video_argument(o->video),
           {.name = "--at",
            .value = "X,Y",
            .help = "A pixel on each LED",
            .take = append(o->leds, parse_point),
            .count = Count::at_least_one,
            .takes_list = true},
           output_option(o->output_file, "FILE", "The CSV file to write", Count::required)},
          {"slipfit leds examples/bench.mp4 --at 813,200 880,202 -o leds.csv"},
          [o](Text) { return show(leds(*o)); }};
}

Command simulate_command() {
  const auto o = std::make_shared<SimulateOptions>();
  const auto list_symbols = std::make_shared<bool>();
  o->output = "slipfit-simulation";
  return {
      "simulate",
      "Run a model, and write its plots and tables",
      {model_argument(o->model, "The model", Count::required),
       set_option(o->rig.settings, "Set a model's symbol, or a key of the ladder's rig file"),
       {"--symbols", "", "List the model's symbols, and stop", set(*list_symbols, true)},
       rig_option(o->rig),
       {"--fps", "HZ", "Rows a second in the table of the motion",
        store(o->rig.frame_rate_hz, parse_rate)},
       {"--cases", "FILE", "Run each row of this table, and write the rows with their results",
        store(o->cases)},
       output_option(
           o->output, "PATH",
           "A folder (default: slipfit-simulation); or, for the table of --cases alone, FILE.csv"),
       threads_option()},
      {"slipfit simulate ladder --set mu=0.1 --set launch.angle_deg=35",
       "slipfit simulate sleigh --set v0=0.6 --set omega0=9 -o sleigh",
       "slipfit simulate pendulums --symbols"},
      [o, list_symbols](Text) { return show(*list_symbols ? symbols(o->model) : simulate(*o)); }};
}

Command basins_command() {
  const auto o = std::make_shared<BasinOptions>();
  o->output_folder = "slipfit-basins";
  const std::string axis = "SYMBOL=FIRST:LAST:COUNT";
  return {"basins",
          "Map how a motion ends, over two initial values",
          {model_argument(o->model, "The model, by default the pendulums", Count::optional),
           {"--x", axis, "Across the map (default: phi0=-3:3:21)", store(o->x_axis)},
           {"--y", axis, "Up the map (default: rate0=-10:10:21)", store(o->y_axis)},
           set_option(o->rig.settings, "Set a model's symbol"),
           rig_option(o->rig),
           {"--robust", "", "Also test whether each cell survives a change of 1e-5 in x",
            set(o->check_robustness, true)},
           output_option(o->output_folder, "DIR", "Where to write (default: slipfit-basins)"),
           threads_option()},
          {"slipfit basins --set Omega=50 --set beta=0.2 --x phi0=-3:3:31"},
          [o](Text) {
            return show([&] {
              ProgressBar bar;
              o->progress = bar.callback();
              return basins(*o);
            }());
          }};
}

}  // namespace

std::vector<Command> all_commands() {
  return {analyze_command(),  init_command(),  setup_command(), probe_command(),
          compare_command(),  plan_command(),  track_command(), leds_command(),
          simulate_command(), basins_command()};
}

}  // namespace slipfit::cli
