target_sources(slipfit_tracking PRIVATE ball_path.cpp foreground.cpp round_blobs.cpp)
