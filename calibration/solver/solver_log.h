#pragma once

namespace slipfit {

// Stops Ceres from logging to standard error. The setting is the whole process's, so it is for a
// program to call, not for a library.
void silence_solver_log();

}  // namespace slipfit
