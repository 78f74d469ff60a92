target_sources(slipfit_reports PRIVATE model_position.cpp overlay.cpp)
