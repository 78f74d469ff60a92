#include "calibration/ladder/law_ranking.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "calibration/inference/distributions.h"
#include "calibration/inference/pooling.h"

namespace slipfit {
namespace {

struct Law {
  FrictionLaw law;
  Suspect suspect;
};

constexpr std::array<Law, 3> kLaws{{{FrictionLaw::coulomb, Suspect::coulomb},
                                    {FrictionLaw::viscous, Suspect::viscous},
                                    {FrictionLaw::stribeck, Suspect::stribeck}}};

// The plain candidate stands for the law that was chosen.
const Candidate* candidate_for(const Judgement& launch, const Law& law) {
  const Suspect wanted = law.law == launch.fit.assumptions.law ? Suspect::plain : law.suspect;
  const auto found = std::ranges::find(launch.candidates, wanted, &Candidate::suspect);
  return found == launch.candidates.end() ? nullptr : &*found;
}

bool has_a_say(const Judgement& launch) {
  const auto is_fitted = [&](const Law& law) { return candidate_for(launch, law) != nullptr; };
  const auto is_believed = [&](const Law& law) {
    return candidate_for(launch, law) == &launch.candidates.front();
  };
  return std::ranges::all_of(kLaws, is_fitted) && std::ranges::any_of(kLaws, is_believed);
}

// The launches' fits share most of their errors, so the mean is given a launch's own uncertainty
// unless they scatter by more.
Estimate mean_of(std::span<const Candidate* const> candidates, std::size_t slot) {
  std::vector<OwnValue> values;
  for (const Candidate* c : candidates)
    values.push_back({c->fit.value(slot), c->fit.covariance.u(slot)});
  const Pooled pooled = pool(values);
  double shared_u = 0.0;
  for (std::size_t i = 0; i < values.size(); ++i) shared_u += pooled.weights[i] * values[i].u;
  return estimate_of(slot, pooled.value, std::hypot(shared_u, pooled.u_between), HUGE_VAL);
}

}  // namespace

std::vector<Alternative> rank_laws(std::span<const Judgement* const> launches, double chance) {
  std::vector<Alternative> ranking;
  for (const Law& law : kLaws) {
    std::vector<const Candidate*> candidates;
    for (const Judgement* launch : launches) {
      if (has_a_say(*launch)) candidates.push_back(candidate_for(*launch, law));
    }
    if (candidates.empty()) return {};
    const std::vector<std::size_t> slots = slots_of(law.suspect);
    const double penalty =
        slots.empty() ? 0.0 : chi_square_limit(chance, static_cast<double>(slots.size()));
    Alternative alternative{.name = name_of(law.law),
                            .parameters = {mean_of(candidates, Slot::mu)}};
    for (const Candidate* candidate : candidates) {
      alternative.chi_square += candidate->chi_square;
      alternative.score += candidate->chi_square + penalty;
    }
    for (const std::size_t slot : slots)
      alternative.parameters.push_back(mean_of(candidates, slot));
    ranking.push_back(std::move(alternative));
  }
  std::ranges::stable_sort(ranking, {}, &Alternative::score);
  return ranking;
}

}  // namespace slipfit
