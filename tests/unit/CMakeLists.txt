# These reach inside the library.
foreach(name classify deframe engines pieces)
  add_executable(${name}_test ${name}_test.c)
  target_include_directories(${name}_test PRIVATE ../../src ../flow)
  target_link_libraries(${name}_test PRIVATE flow_support PkgConfig::CMOCKA)
  add_test(NAME unit/${name} COMMAND ${name}_test)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_executable(api_test api_test.c)
target_include_directories(api_test PRIVATE ../flow)
target_compile_definitions(api_test PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_link_libraries(api_test PRIVATE libsightline PkgConfig::CMOCKA)
set_target_properties(api_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# localedef warns of what the locale leaves out, with status 1.
add_test(NAME unit/api COMMAND sh -c
         "localedef --quiet -c -f \"$0/ascii.charmap\" -i \"$0/comma.locale\" ./comma; LOCPATH=. ./api_test"
         ${CMAKE_CURRENT_SOURCE_DIR})

add_executable(vector_test vector_test.c)
target_include_directories(vector_test PRIVATE ../../src ../flow)
set_target_properties(vector_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME unit/vector COMMAND vector_test)

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_test(NAME unit/vector-neon COMMAND sh -c
           "aarch64-linux-gnu-gcc -O2 -static -I \"$0/src\" -I \"$0/tests/flow\" \"$0/tests/unit/vector_test.c\" -o vector_neon && qemu-aarch64 vector_neon"
           ${PROJECT_SOURCE_DIR})
endif()
