#include "acquisition/tables/units.h"

#include <map>

#include "base/text.h"

namespace slipfit {
namespace {

using enum Unit::Kind;

struct Spellings {
  Unit unit;
  std::string_view others;
};

constexpr Spellings kUnits[] = {
    {{"s", time, 1.0}, "sec sec. secs second seconds sek sekunden secondes segundos seg с сек 秒"},
    {{"ms", time, 1e-3}, "msec millisecond milliseconds millis millisekunden мс"},
    {{"us", time, 1e-6}, "µs μs usec microsecond microseconds мкс"},
    {{"min", time, 60.0}, "minutes"},
    {{"min/100", time, 0.6}, ""},
    {{"hour/10000", time, 0.36}, ""},
    {{"frames", frames}, "frame f fr"},
    {{"steps", steps}, "ts"},
    {{"m", length, 1.0}, "meter meters metre metres mètres metros м"},
    {{"dm", length, 0.1}, ""},
    {{"cm", length, 0.01}, "centimeter centimeters centimetre centimetres zentimeter см"},
    {{"mm", length, 1e-3}, "millimeter millimeters millimetre millimetres мм"},
    {{"um", length, 1e-6}, "µm μm micron microns"},
    {{"in", length, 0.0254}, "inch inches"},
    {{"ft", length, 0.3048}, "feet"},
    {{"yd", length, 0.9144}, "yards"},
    {{"px", pixels}, "pixel pixels pix"},
};

}  // namespace

const Unit* find_unit(std::string_view text) {
  static const auto units = [] {
    std::map<std::string_view, const Unit*> by_spelling;
    for (const auto& [unit, others] : kUnits) {
      by_spelling[unit.name] = &unit;
      for (const std::string_view other : split(others, ' ')) by_spelling[other] = &unit;
    }
    by_spelling.erase("");
    return by_spelling;
  }();
  const auto found = units.find(lower_case(trimmed(text)));
  return found == units.end() ? nullptr : found->second;
}

}  // namespace slipfit
