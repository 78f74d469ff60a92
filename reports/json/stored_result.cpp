#include "reports/json/stored_result.h"

#include <fmt/format.h>

#include <limits>

#include "acquisition/text_file.h"
#include "base/input_error.h"
#include "reports/json/json.h"
#include "reports/json/results_json.h"
#include "reports/messages/verdict.h"

namespace slipfit {
namespace {

constexpr std::size_t kMaxMib = 64;  // Some ten thousand launches.
constexpr int kMaxDepth = 32;
constexpr const char* kRemedy =
    "Give a results.json as `slipfit analyze` wrote it, or the folder that holds it";

// A value with the way to it, for messages.
class Node {
 public:
  Node(const Json& json, const std::string& file, std::string path = {})
      : json_(json), file_(file), path_(std::move(path)) {}

  Node operator[](const std::string& key) const {
    const std::string path = path_.empty() ? key : path_ + "." + key;
    if (!json_.contains(key)) throw InputError(file_, "the key " + path + " is missing", kRemedy);
    return {json_[key], file_, path};
  }

  [[nodiscard]] double number() const { return as<double>(json_.is_number(), "a number"); }
  [[nodiscard]] bool flag() const { return as<bool>(json_.is_boolean(), "true or false"); }
  [[nodiscard]] std::string text() const {
    return json_.is_null() ? "" : as<std::string>(json_.is_string(), "a text");
  }
  [[nodiscard]] std::optional<double> optional_number() const {
    return json_.is_null() ? std::nullopt : std::optional(number());
  }

  [[nodiscard]] std::vector<Node> elements() const {
    require(json_.is_array(), "a list");
    std::vector<Node> nodes;
    for (const Json& element : json_) {
      nodes.emplace_back(element, file_, fmt::format("{}[{}]", path_, nodes.size()));
    }
    return nodes;
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    require(json_.is_object(), "an object");
    std::vector<std::string> names;
    for (auto member = json_.begin(); member != json_.end(); ++member)
      names.push_back(member.key());
    return names;
  }

  void require(bool holds, const std::string& what) const {
    if (!holds) throw InputError(file_, path_ + " is not " + what, kRemedy);
  }

 private:
  template <typename T>
  T as(bool fits, const char* what) const {
    require(fits, what);
    return json_.get<T>();
  }

  const Json& json_;
  const std::string& file_;
  std::string path_;
};

Json parsed(const std::string& file) {
  // An ordered object finds a key by searching, so its size must be bounded.
  constexpr int kMaxKeys = 1000;
  std::vector<int> keys_at_depth(kMaxDepth + 1);
  const auto guard = [&](int depth, Json::parse_event_t event, Json&) {
    const auto level = static_cast<std::size_t>(depth);
    if (depth < kMaxDepth && event == Json::parse_event_t::object_start)
      keys_at_depth[level + 1] = 0;
    if (depth >= kMaxDepth ||
        (event == Json::parse_event_t::key && ++keys_at_depth[level] > kMaxKeys)) {
      throw InputError(file, "it is nested too deeply, or has too many keys, to be a result",
                       kRemedy);
    }
    return true;
  };
  const std::optional<DecodedText> text = decode_text(read_bytes(file, kMaxMib));
  Json json = Json::parse(text ? text->text : "", guard, false);
  if (json.is_discarded()) throw InputError(file, "it is not JSON, or is cut short", kRemedy);
  if (!json.contains("format") || !json["format"].is_number_integer() || json["format"] < 1) {
    throw InputError(file, "it is not a result of slipfit", kRemedy);
  }
  if (json["format"] > kResultsFormat) {
    throw InputError(
        file,
        fmt::format("it has format {}, and this version of slipfit reads up to format {}",
                    json["format"].dump(), kResultsFormat),
        "Install a later slipfit");
  }
  return json;
}

std::vector<Estimate> parameters_of(const Node& node) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<Estimate> parameters;
  for (const std::string& symbol : node.keys()) {
    const Node estimate = node[symbol];
    const std::vector<Node> interval = estimate["interval95"].elements();
    estimate["interval95"].require(interval.size() == 2, "a pair of numbers");
    parameters.push_back({symbol, estimate["unit"].text(), estimate["value"].number(),
                          estimate["u"].optional_number().value_or(kInfinity),
                          interval[0].optional_number().value_or(-kInfinity),
                          interval[1].optional_number().value_or(kInfinity)});
    estimate["u"].require(parameters.back().u >= 0.0, "an uncertainty");
  }
  return parameters;
}

Verdict verdict_of(const Node& node) {
  for (const Verdict verdict : {Verdict::consistent, Verdict::inconsistent}) {
    if (node.text() == verdict_name(verdict)) return verdict;
  }
  node.require(node.text() == verdict_name(Verdict::inconclusive), "a verdict");
  return Verdict::inconclusive;
}

Analysis analysis_of(const Node& root) {
  Analysis analysis;
  analysis.model = root["model"].text();
  analysis.law = root["law"].text();
  analysis.parameters = parameters_of(root["parameters"]);
  root["parameters"].require(!analysis.parameters.empty(), "filled in");
  analysis.verdict = verdict_of(root["verdict"]);
  analysis.degrees_of_freedom = root["degrees_of_freedom"].optional_number().value_or(
      std::numeric_limits<double>::infinity());
  for (const Node& line : root["budget"].elements()) {
    analysis.budget.push_back({line["input"].text(), line["unit"].text(),
                               line["value"].optional_number(), line["u"].optional_number(),
                               line["contribution"].number(), line["share"].number(),
                               line["u_is_default"].flag(), line["belongs_to_rig"].flag()});
  }
  for (const Node& launch : root["launches"].elements()) {
    analysis.launches.push_back({launch["source"].text(), launch["name"].text(),
                                 launch["pooled"].flag(), parameters_of(launch["parameters"]),
                                 launch["u_own"].optional_number().value_or(0.0),
                                 verdict_of(launch["verdict"])});
  }
  return analysis;
}

}  // namespace

StoredResult read_result(const std::filesystem::path& path) {
  std::error_code not_a_folder;
  const std::string file =
      (std::filesystem::is_directory(path, not_a_folder) ? path / "results.json" : path).string();
  const Json json = parsed(file);
  const Node root(json, file);
  StoredResult result{path.string(), analysis_of(root)};
  for (const Node& finding : root["findings"].elements()) {
    const std::string title = finding["title"].text();
    const bool known = !result.problems.empty() && result.problems.back() == title;
    if (finding["severity"].text() == "problem" && !known) result.problems.push_back(title);
  }
  for (const std::string& name : root["notes"].keys()) {
    result.notes.emplace_back(name, root["notes"][name].text());
  }
  std::set<std::string> sources;
  for (const LaunchResult& launch : result.analysis.launches) sources.insert(launch.source);
  for (const Node& input : root["provenance"]["inputs"].elements()) {
    if (sources.contains(input["name"].text())) result.input_hashes.insert(input["sha256"].text());
  }
  result.input_hashes.erase("");
  return result;
}

}  // namespace slipfit
