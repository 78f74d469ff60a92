target_sources(slipfit_acquisition PRIVATE encoding.cpp video_frame.cpp video_source.cpp)
