# The module is installed as source, since a compiled one serves only the compiler that made it.
set(module ${PROJECT_BINARY_DIR}/basalt.f90)
set(headers ${PROJECT_SOURCE_DIR}/include)
add_custom_command(OUTPUT ${module}
  COMMAND ${CMAKE_C_COMPILER} -E -P -w -I${headers} ${headers}/basalt/basalt.h -o declarations.i
  COMMAND ${CMAKE_COMMAND} -DDECLARATIONS=declarations.i -DOUTPUT=${module} -P ${CMAKE_CURRENT_SOURCE_DIR}/generate.cmake
  DEPENDS ${headers}/basalt/basalt.h ${headers}/basalt/routines.h basalt.f90.in generate.cmake
  VERBATIM)
add_custom_target(basalt_fortran_source ALL DEPENDS ${module})

include(${PROJECT_SOURCE_DIR}/cmake/basalt-fortran.cmake)
basalt_add_fortran_module(${module})
if(TARGET basalt_fortran)
  add_dependencies(basalt_fortran basalt_fortran_source)
endif()
