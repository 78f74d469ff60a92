add_library(slipfit_model STATIC
  systems/ladder.cpp systems/ladder_statics.cpp systems/pendulums.cpp systems/sleigh_rays.cpp)
slipfit_configure(slipfit_model)
target_link_libraries(slipfit_model PUBLIC Eigen3::Eigen Boost::headers)
