target_sources(slipfit_reports PRIVATE overlay.cpp)
