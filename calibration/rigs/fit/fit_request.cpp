#include "calibration/rigs/fit/fit_request.h"

#include <fmt/format.h>

#include "base/input_error.h"

namespace slipfit {

Settings FitRequest::mentioned() const {
  Settings result = settings;
  for (const std::size_t symbol : fit) result.given[symbol] = true;
  return result;
}

FitRequest fit_request(const ModelDefinition& model, const std::vector<std::string>& assignments,
                       const std::vector<std::string>& fit, const Rig& rig) {
  if (model.track == nullptr) {
    throw InputError("--model", fmt::format("the {} is not fitted to a plain track", model.name),
                     "Leave out --model and --fit");
  }
  FitRequest request{model, model.settings(assignments, rig), {}, rig};
  for (const std::string& name : fit) {
    request.fit.push_back(require_symbol(model.symbols, name, "--fit"));
    if (model.symbols[request.fit.back()].role != Symbol::Role::setting) continue;
    throw InputError("--fit", name + " cannot be fitted", "Give it with --set");
  }
  return request;
}

}  // namespace slipfit
