add_library(slipfit_model STATIC ladder.cpp ladder_statics.cpp pendulums.cpp sleigh_rays.cpp)
slipfit_configure(slipfit_model)
target_link_libraries(slipfit_model PUBLIC Eigen3::Eigen)
