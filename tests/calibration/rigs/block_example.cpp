// The fourth model of the docs, compiled so that fit_test.cpp can run it.
#include "examples/models/block.cpp"
