#include <basalt/error.hpp>

#include <nanobind/stl/string.h>

#include "functions.hpp"

namespace basalt::python {
namespace {

PyObject* python_type(Error::Kind kind) {
  if (kind == Error::Kind::BadArgument) return PyExc_ValueError;
  return kind == Error::Kind::OutOfMemory ? PyExc_MemoryError : PyExc_RuntimeError;
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    PyErr_SetString(python_type(error.kind()), error.what());
  }
}

void define(nb::module_& module) {
  nb::register_exception_translator(translate);
  module.attr("version") = BASALT_VERSION;
  module.def("release_queues", release_queues, nb::call_guard<nb::gil_scoped_release>());

  nb::enum_<Op>(module, "Op").value("N", Op::NoTrans).value("T", Op::Trans).value("C", Op::ConjTrans);
  nb::enum_<QrMode>(module, "QrMode")
      .value("FULL", QrMode::Full)
      .value("ECONOMIC", QrMode::Economic)
      .value("R", QrMode::R)
      .value("RAW", QrMode::Raw);
  nb::enum_<Structure::Mirror>(module, "Mirror")
      .value("NONE", Structure::Mirror::None)
      .value("SYMMETRIC", Structure::Mirror::Symmetric)
      .value("HERMITIAN", Structure::Mirror::Hermitian)
      .value("DEFINITE", Structure::Mirror::Definite);
  nb::class_<Structure>(module, "Structure").def(nb::init<Index, Index, Structure::Mirror>());

  nb::class_<Call>(module, "Call")
      .def(nb::init<std::string, nb::object, nb::handle, bool, bool>(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg(), nb::arg())
      .def("solve", solve)
      .def("lu_factor", lu_factor)
      .def("lu_solve", lu_solve)
      .def("cholesky", cholesky)
      .def("solve_banded", solve_banded)
      .def("solveh_banded", solveh_banded)
      .def("lu_factor_banded", lu_factor_banded)
      .def("lu_solve_banded", lu_solve_banded)
      .def("inv", inv)
      .def("slogdet", slogdet)
      .def("qr", qr)
      .def("lstsq", lstsq);
}

}  // namespace
}  // namespace basalt::python

NB_MODULE(_core, module) { basalt::python::define(module); }
