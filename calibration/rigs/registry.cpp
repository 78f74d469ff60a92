#include "calibration/rigs/registry.h"

#include "base/input_error.h"
#include "base/suggestion.h"
#include "base/text.h"

namespace slipfit {

// Each has its file in models/.
namespace ladder_model {
ModelDefinition definition();
}
namespace sleigh_model {
ModelDefinition definition();
}
namespace pendulums_model {
ModelDefinition definition();
}

std::span<const ModelDefinition> all_models() {
  static const ModelDefinition models[] = {ladder_model::definition(), sleigh_model::definition(),
                                           pendulums_model::definition()};
  return models;
}

const ModelDefinition& find_model(std::string_view name) {
  std::vector<std::string> names;
  for (const ModelDefinition& model : all_models()) {
    if (model.name == name) return model;
    names.emplace_back(model.name);
  }
  throw InputError("command line", "there is no model " + in_quotes(name),
                   suggest_name(name, names));
}

}  // namespace slipfit
