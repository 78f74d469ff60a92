// Seeded damage to a file, for the fuzz tests.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <random>
#include <span>
#include <string>
#include <string_view>

namespace slipfit::testing {

// SLIPFIT_FUZZ_FACTOR=100 makes a run a hundred times as long.
inline unsigned fuzz_rounds(unsigned quick) {
  const char* factor = std::getenv("SLIPFIT_FUZZ_FACTOR");
  return factor == nullptr ? quick : quick * static_cast<unsigned>(std::stoul(factor));
}

// Changes, cuts and copies bytes, and puts `words` between them or in a number's place.
inline std::string mutated(std::string bytes, std::span<const std::string_view> words,
                           unsigned seed) {
  std::mt19937 random(seed);
  for (unsigned edits = random() % 2 == 0 ? 1 : 1 + random() % 4; edits > 0 && !bytes.empty();
       --edits) {
    // Headings and settings come first, so the start gets half of the damage.
    const std::size_t at = random() % (random() % 2 == 0 ? bytes.size() : 1 + bytes.size() / 16);
    const std::size_t length = 1 + random() % (1U << random() % 10);
    const std::string_view word = words[random() % words.size()];
    const std::size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size());
    switch (random() % 8) {
      case 0:
        bytes[at] = static_cast<char>(random());
        break;
      case 1:
        bytes.erase(at, length);
        break;
      case 2:
        bytes.resize(at);
        break;
      case 3:
        bytes.insert(random() % bytes.size(), bytes.substr(at, length));
        break;
      case 4:
        bytes.insert(at, word);
        break;
      default:
        bytes.replace(digit, bytes.find_first_not_of("0123456789.", digit) - digit, word);
    }
  }
  return bytes;
}

}  // namespace slipfit::testing
