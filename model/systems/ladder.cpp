#include "model/systems/ladder.h"

namespace slipfit {

template class LadderMotion<double>;

}  // namespace slipfit
