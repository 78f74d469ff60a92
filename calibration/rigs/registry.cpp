#include "calibration/rigs/registry.h"

#include "acquisition/input_error.h"
#include "acquisition/rig/suggestion.h"
#include "acquisition/tables/text.h"

namespace slipfit {

// Each has its file in models/.
ModelDefinition ladder_definition();
ModelDefinition sleigh_definition();
ModelDefinition pendulums_definition();

std::span<const ModelDefinition> all_models() {
  static const ModelDefinition models[] = {ladder_definition(), sleigh_definition(),
                                           pendulums_definition()};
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
