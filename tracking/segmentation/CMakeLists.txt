target_sources(slipfit_tracking PRIVATE
  find_slides.cpp
  slide_candidates.cpp
  transient_blobs.cpp)
