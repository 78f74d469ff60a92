target_sources(slipfit_tracking PRIVATE
  colour_picture.cpp
  memory_lease.cpp
  parallel_read.cpp
  previews.cpp
  round_blobs.cpp
  travel_line.cpp)
