// Rigs, starts and cameras drawn at random, over more than a lab would use.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "tests/experiments/models/models.h"

namespace slipfit::testing {

struct RandomRig {
  std::string model;
  Words stated;  // What the user has measured,
  Truth wanted;  // what is to be fitted,
  Truth start;   // and the rest.
  Filming filming;

  static Words words_of(const Truth& values, double factor = 1.0) {
    Words words;
    for (const auto& [name, value] : values) {
      words.push_back(fmt::format("{}={}", name,
                                  name == "kd" ? std::min(factor * value, 1.0) : factor * value));
    }
    return words;
  }
  Words settings() const { return with(stated, with(words_of(wanted), words_of(start))); }
};

inline double log_uniform(Random& random, double low, double high) {
  return low * std::pow(high / low, random.uniform());
}

inline double either_sign(Random& random, double low, double high) {
  const double size = random.uniform(low, high);
  return random.uniform() < 0.5 ? -size : size;
}

inline RandomRig random_sleigh(int seed) {
  Random random(seed);
  const double size = log_uniform(random, 0.6, 2.0);
  const double mass = log_uniform(random, 0.1, 2.0);
  return {"sleigh",
          RandomRig::words_of({{"m", mass},
                               {"a", size * random.uniform(0.04, 0.08)},
                               {"b", size * random.uniform(0.03, 0.08)},
                               {"c", size * random.uniform(0.04, 0.09)},
                               {"h", size * random.uniform(0.0, 0.02)}}),
          {{"J", mass * size * size * log_uniform(random, 0.002, 0.01)},
           {"k", random.uniform(0.1, 0.5)},
           {"kc", random.uniform(0.03, 0.4)}},
          {{"x0", random.uniform(-1, 1)},
           {"phi0", random.uniform(-3, 3)},
           {"v0", random.uniform(-1, 2.2)},
           {"omega0", either_sign(random, 2, 10)}},
          {log_uniform(random, 100, 500), log_uniform(random, 1e-4, 1e-3),
           log_uniform(random, 1e-3, 6e-3), random.uniform(0, 0.3), seed}};
}

inline RandomRig random_pair(int seed) {
  Random random(seed);
  const double length = log_uniform(random, 0.15, 1.5);
  return {"pendulums",
          {"pivot=fixed"},
          {{"l", length},
           {"r", length * random.uniform(0.03, 0.15)},
           {"beta", log_uniform(random, 0.02, 0.6)},
           {"kd", random.uniform(0.2, 0.98)}},
          {{"phi1_0", random.uniform(0.35, 2.0)},
           {"phi2_0", random.uniform(-1.5, 0.0)},
           {"rate1_0", random.uniform(-2, 2)},
           {"rate2_0", random.uniform(-2, 2)},
           {"T", random.uniform(3, 9) * std::sqrt(length)}},
          {log_uniform(random, 30, 240), 0, log_uniform(random, 5e-4, 8e-3), 0, seed}};
}

// One ball or two, on a pivot whose motion is known. Many of these are chaotic.
inline RandomRig random_driven(int seed) {
  RandomRig rig = random_pair(seed);
  Random random(~seed);
  const double length = rig.wanted["l"];
  const double omega = log_uniform(random, 1.5, 15) * std::sqrt(9.81 / length);
  rig.stated = RandomRig::words_of({{"e", length * random.uniform(0.01, 0.1)},
                                    {"Omega", omega},
                                    {"theta", random.uniform(-3, 3)}});
  rig.stated.emplace_back(random.uniform() < 0.5 ? "pivot=vertical" : "pivot=circular");
  rig.filming.rate_hz = std::max(rig.filming.rate_hz, 2.0 * omega);
  if (random.uniform() < 0.5) {
    for (const char* name : {"r", "kd"}) rig.wanted.erase(name);
    for (const char* name : {"phi2_0", "rate2_0"}) rig.start.erase(name);
  }
  return rig;
}

}  // namespace slipfit::testing
