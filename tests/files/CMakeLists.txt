if(NOT TARGET sightline-board)
  return()
endif()
foreach(name kill limits saved trust)
  add_test(NAME files/${name} COMMAND python3 -B -m unittest -v ${name}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(files/${name} PROPERTIES ENVIRONMENT "SIGHTLINE=$<TARGET_FILE:sightline>")
endforeach()
