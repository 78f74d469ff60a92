#include "app/launch_choices.h"

#include <fmt/format.h>

#include <algorithm>

#include "acquisition/config/rig_file.h"
#include "base/input_error.h"
#include "base/text.h"
#include "experiments/steps.h"

namespace slipfit {

std::string override_for(const std::filesystem::path& path, const std::vector<std::string>& named) {
  const std::string whole = (std::filesystem::absolute(path) / "").lexically_normal().string();
  std::string longest;
  for (const std::string& name : named) {
    if (whole.ends_with("/" + name + "/") && name.size() > longest.size()) longest = name;
  }
  return longest;
}

void check_overrides(const std::filesystem::path& rig_file, const std::vector<Input>& inputs) {
  const std::vector<std::string> named = inputs_named_in(rig_file);
  for (const Input& input : inputs) {
    if (named.empty() || !override_for(input.path, named).empty()) continue;
    for (const std::string& name : named) {
      const std::filesystem::path own = lower_case(input.path.filename().string());
      if (lower_case(name) != own && lower_case(name) != own.stem()) continue;
      throw InputError(rig_file.string(),
                       fmt::format("[inputs.{}] does not quite name an input", in_quotes(name)),
                       fmt::format("Write [inputs.\"{}\"]", input.name));
    }
  }
}

void check_exclusion(const Rig::Exclusion& exclusion, const std::vector<LaunchRecord>& launches,
                     const std::string& origin) {
  const auto matches = std::ranges::count_if(launches, [&](const LaunchRecord& launch) {
    return is_excluded_by(exclusion, launch.measurement);
  });
  if (matches == 1) return;
  const Measurement& example = launches.front().measurement;
  throw InputError(
      origin,
      fmt::format("launch {}{} is to be left out, but {} launches are so named",
                  in_quotes(exclusion.launch),
                  exclusion.source.empty() ? "" : " of " + exclusion.source, matches),
      fmt::format("Give one launch's source and name as launches.csv has them, such as {} and {}",
                  in_quotes(example.source), in_quotes(example.name)));
}

}  // namespace slipfit
