target_sources(slipfit_calibration PRIVATE
  analyze_track.cpp analyze_tracks.cpp judge_track.cpp measured_track.cpp model_inputs.cpp
  pixel_tracks.cpp registry.cpp staged_fit.cpp symbols.cpp track_curves.cpp track_problem.cpp
  track_table.cpp
  models/ladder.cpp models/pendulum_guess.cpp models/pendulums.cpp models/sleigh.cpp)
