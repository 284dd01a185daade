ashlar_add_test(test_gltf test_gltf.c)
target_link_libraries(test_gltf PRIVATE ashlar_example_common)

ashlar_add_test(test_flow test_flow.c ../../examples/sandbox/game/dirty.c
  ../../examples/sandbox/game/flow.c)
target_link_libraries(test_flow PRIVATE ashlar_example_common)

if(TARGET ashlar_example_model)
  ashlar_add_test(test_model test_model.c)
  target_link_libraries(test_model PRIVATE ashlar_example_model)
endif()

# Runs a program, and checks its exit code and what it prints.
function(ashlar_add_program_test name program code expected)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${program}>"
    "-DARGUMENTS=${ARGN}" "-DCODE=${code}" "-DEXPECTED=${expected}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/RunProgram.cmake")
  ashlar_label_test(${name} .)
endfunction()

set(script "${CMAKE_CURRENT_SOURCE_DIR}/wall.txt")
ashlar_add_program_test(hello_finds_the_pit ashlar-hello 0 "y = 4.its chunk has [1-9][0-9]+ quads")

if(TARGET ashlar-replay)
  ashlar_add_test(test_text test_text.c)
  target_link_libraries(test_text PRIVATE ashlar_example_text)
  ashlar_add_test(test_replay test_replay.c ../import/vox/vox_builder.c)
  target_link_libraries(test_replay PRIVATE ashlar_replay_verbs)
  ashlar_add_program_test(replay_runs_a_file ashlar-replay 0 "^hit 3.5 4 0 0.miss.unknown 15.5 0 16 0.$"
    "${script}")
  ashlar_add_program_test(replay_names_a_missing_file ashlar-replay 1 "absent.txt: cannot open" absent.txt)
endif()

if(TARGET ashlar-jobs)
  ashlar_add_program_test(jobs_run_on_the_hosts_threads ashlar-jobs 0 "60 shafts appeared whole")
endif()

if(TARGET ashlar-bullet)
  ashlar_add_program_test(bullet_follows_the_terrain ashlar-bullet 0 "shelf caught.*9 crates woke")
  ashlar_add_program_test(bullet_needs_the_safety_overlay ashlar-bullet 1
    "a crate is in the stone at y = 4" --no-safety-overlay)
endif()

if(TARGET ashlar-demo)
  ashlar_add_program_test(demo_blasts_its_own_scene ashlar-demo 0
    "a crater of radius.* [1-9][0-9]* rebuilt.*128 x 48 pixels.*small.png" -o small.png --width 128)
  ashlar_add_program_test(demo_walks_around_its_crater ashlar-demo 0
    "before the blast: [0-9].*mover arrived.*now ends.*after the blast: [0-9].*mover arrived"
    -o walk.png --width 64)
  set(yard "${CMAKE_CURRENT_SOURCE_DIR}/yard.obj")
  if(TARGET ashlar_example_model)
    ashlar_add_program_test(demo_voxelizes_triangles ashlar-demo 0 "14 triangles.* 96 x 9 x 64 cells.*mover arrived.*now ends.*mover arrived"
      "${yard}" --cell-size 0.25 -o yard.png --width 64)
    ashlar_add_program_test(demo_will_not_fill_an_open_mesh ashlar-demo 1 "not closed" "${yard}" --fill)
    ashlar_add_program_test(demo_refuses_too_many_cells ashlar-demo 1 "raise --cell-size"
      "${yard}" --cell-size 1e-3)
    ashlar_add_program_test(demo_fills_a_box_on_its_grid ashlar-demo 0 " 12 x 6 x 8 cells"
      "${CMAKE_CURRENT_SOURCE_DIR}/crate.ply" --fill --cell-size 0.1 -o crate.png --width 64)
  else()
    ashlar_add_program_test(demo_says_that_it_has_no_meshes ashlar-demo 1 "built without meshes" "${yard}")
  endif()
  ashlar_add_program_test(demo_names_a_foreign_file ashlar-demo 1 "not a MagicaVoxel file" "${script}")
  ashlar_add_program_test(demo_names_an_unwritable_picture ashlar-demo 1
    "absent/small.png: cannot write" -o absent/small.png --width 64)
  ashlar_add_program_test(demo_exports_gltf ashlar-demo 0 "export +[1-9][0-9]+ triangles to blocks.glb"
    --gltf blocks.glb -o blocks.png --width 64)
  ashlar_add_program_test(demo_exports_a_coarse_smooth_scene ashlar-demo 0
    "export +[1-9][0-9]+ triangles" --gltf smooth.glb --mesher marching-cubes --level 1
    -o smooth.png --width 64)
  ashlar_add_program_test(demo_names_an_unwritable_export ashlar-demo 1 "absent/a.glb: cannot write"
    --gltf absent/a.glb)
  ashlar_add_program_test(demo_lists_its_meshers ashlar-demo 2 "greedy, faces.* not .voxels" --mesher voxels)
  ashlar_add_program_test(demo_limits_the_level ashlar-demo 2 "--level must be from 0 to 4" --level 5)
  ashlar_add_program_test(demo_explains_its_options ashlar-demo 2 "-o needs a value.*usage:" -o)
endif()

# Runs a program twice in a new folder, to save and to go on.
function(ashlar_add_saving_test name program)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${program}>"
    "-DCASE=${name}" -P "${CMAKE_CURRENT_SOURCE_DIR}/SaveAndOpen.cmake")
  ashlar_label_test(${name} .)
endfunction()

if(TARGET ashlar-demo AND ASHLAR_STORE)
  ashlar_add_saving_test(demo_opens_what_it_saved ashlar-demo)
  ashlar_add_program_test(demo_names_a_missing_save ashlar-demo 1 "demo: absent: " --open absent)
endif()
if(TARGET ashlar-sqlite)
  ashlar_add_saving_test(sqlite_keeps_every_edit ashlar-sqlite)
endif()
