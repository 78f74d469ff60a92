// The motion of a system with modes, which can be read at any time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "model/ode/runge_kutta.h"

namespace slipfit {

enum class Ending {
  final_mode,  // The system came to a mode that ends its motion.
  time_limit,
  gave_up,  // The equations turned singular, or the steps ran out.
};

template <typename System>
struct Trajectory {
  using State = typename System::State;
  using Mode = typename System::Mode;
  using Guard = typename System::Guard;
  using T = typename State::value_type;

  // Holds from its start until the next piece's, which an event may bring early.
  struct Piece {
    Mode mode;
    T start_s;
    double length_s = 0.0;
    Interpolant<State> interpolant;

    T share(const T& time_s) const { return (time_s - start_s) / length_s; }
  };

  struct Event {
    Guard guard;
    T time_s;
    Mode from;
    Mode to;
    State before;
  };

  std::vector<Piece> pieces;
  std::vector<Event> events;
  Ending ending = Ending::gave_up;
  T end_s{};
  Mode end_mode{};
  State end_state{};

  // The state stands still before the first piece and after the end.
  State at(const T& time_s) const {
    const Piece* piece = piece_at(value_of(time_s));
    return piece ? piece->interpolant.at(piece->share(time_s)) : outside(value_of(time_s));
  }
  T at(const T& time_s, std::size_t i) const {
    const Piece* piece = piece_at(value_of(time_s));
    return piece ? piece->interpolant.at(piece->share(time_s), i) : outside(value_of(time_s))[i];
  }
  Mode mode_at(double time_s) const {
    if (const Piece* piece = piece_at(time_s)) return piece->mode;
    return is_before(time_s) ? pieces.front().mode : end_mode;
  }

  // Null if it never fired.
  const Event* first_event(Guard guard) const {
    const auto found = std::find_if(events.begin(), events.end(),
                                    [&](const Event& event) { return event.guard == guard; });
    return found == events.end() ? nullptr : &*found;
  }

 private:
  bool is_before(double time_s) const {
    return !pieces.empty() && time_s < value_of(pieces.front().start_s);
  }
  const State& outside(double time_s) const {
    return is_before(time_s) ? pieces.front().interpolant.terms[0] : end_state;
  }
  const Piece* piece_at(double time_s) const {
    if (pieces.empty() || is_before(time_s) || time_s > value_of(end_s)) return nullptr;
    const auto next =
        std::upper_bound(pieces.begin(), pieces.end(), time_s,
                         [](double t, const Piece& piece) { return t < value_of(piece.start_s); });
    return &*(next - 1);
  }
};

}  // namespace slipfit
