#include "experiments/registry.h"

#include "base/input_error.h"
#include "base/suggestion.h"
#include "base/text.h"

namespace slipfit {

// Each has a folder of its name.
namespace ladder {
Experiment experiment();
}
namespace incline {
Experiment experiment();
}
namespace flight {
Experiment experiment();
}
namespace sleigh {
Experiment experiment();
}
namespace pendulums {
Experiment experiment();
}
namespace contact {
Experiment experiment();
}

std::span<const Experiment> all_experiments() {
  static const Experiment experiments[] = {ladder::experiment(),    incline::experiment(),
                                           flight::experiment(),    sleigh::experiment(),
                                           pendulums::experiment(), contact::experiment()};
  return experiments;
}

const Experiment& find_experiment(std::string_view name) {
  std::vector<std::string> names;
  for (const Experiment& experiment : all_experiments()) {
    if (experiment.name == name || name.empty()) return experiment;
    names.emplace_back(experiment.name);
  }
  throw InputError("command line", "there is no model " + in_quotes(name),
                   suggest_name(name, names));
}

}  // namespace slipfit
