target_sources(slipfit_calibration PRIVATE
  basin_grid.cpp registry.cpp sweep.cpp symbols.cpp
  fit/analyze_model.cpp fit/analyze_track.cpp fit/fit_request.cpp fit/judge_track.cpp
  fit/measured_track.cpp fit/model_inputs.cpp fit/pixel_tracks.cpp fit/profile.cpp
  fit/staged_fit.cpp fit/track_curves.cpp fit/track_problem.cpp fit/track_table.cpp
  models/ladder.cpp models/pendulum_guess.cpp models/pendulums.cpp models/sleigh.cpp)
