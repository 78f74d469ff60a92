target_sources(slipfit_tracking PRIVATE
  memory_lease.cpp
  parallel_read.cpp
  previews.cpp
  round_blobs.cpp
  travel_line.cpp)
