#include "calibration/ladder/hearing.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "calibration/ladder/checks.h"

namespace slipfit {
namespace {

void believe(std::vector<Candidate>& candidates, Suspect suspect) {
  const auto found = std::ranges::find(candidates, suspect, &Candidate::suspect);
  std::rotate(candidates.begin(), found, found + 1);
}

// No friction makes a body faster than none, so only a wrong clock or geometry explains that.
void believe_what_explains_speed(std::vector<Candidate>& candidates) {
  const Suspect best = candidates.front().suspect;
  if (best == Suspect::scale || best == Suspect::angle) return;
  const auto found = std::ranges::find_if(candidates, is_of_the_clock, &Candidate::suspect);
  if (found != candidates.end()) believe(candidates, found->suspect);
}

// How much worse than the believed explanation a suspect is, up to where that decides.
double objection_to(Suspect suspect, const Hearing& hearing) {
  const Candidate& believed = hearing.candidates.front();
  const auto found = std::ranges::find(hearing.candidates, suspect, &Candidate::suspect);
  const bool is_forced = hearing.speed.outcome == CheckOutcome::failed;
  if (suspect == believed.suspect) return 0.0;
  if (found == hearing.candidates.end() || is_forced) return kUndecidedScore;
  return std::min(found->score_if_noise_known() - believed.score_if_noise_known(), kUndecidedScore);
}

}  // namespace

std::optional<Hearing> hear_launch(const LadderLaunch& launch, double chance) {
  std::optional<FirstFit> first = first_fit(launch);
  if (!first) return std::nullopt;
  std::vector<Candidate> candidates = rank_suspects(*first, chance);
  Check speed = check_speed(first->samples, candidates.front().fit);
  if (speed.outcome == CheckOutcome::failed) believe_what_explains_speed(candidates);
  return Hearing{std::move(*first), std::move(candidates), std::move(speed)};
}

void agree_on_a_fault(std::span<Hearing* const> hearings) {
  std::set<Suspect> faults;
  for (const Hearing* hearing : hearings) faults.insert(hearing->candidates.front().suspect);
  faults.erase(Suspect::plain);
  if (faults.empty()) return;
  const Suspect common = std::ranges::min(faults, {}, [&](Suspect fault) {
    double sum = 0.0;
    for (const Hearing* hearing : hearings) sum += objection_to(fault, *hearing);
    return sum;
  });
  for (Hearing* hearing : hearings) {
    if (objection_to(common, *hearing) < kUndecidedScore) believe(hearing->candidates, common);
  }
}

}  // namespace slipfit
