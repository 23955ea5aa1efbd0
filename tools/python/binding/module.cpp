#include "tools/python/binding/module.hpp"

#include <omp.h>

#include <algorithm>
#include <isoforge/error.hpp>

namespace isoforge::python {
namespace {

// The layers name an option as the command line does: --multiple-of. Here that is `multiple_of`.
std::string with_keywords(std::string message) {
    for (std::size_t at = 0; (at = message.find("--", at)) != std::string::npos; ++at) {
        if (at > 0 && message[at - 1] != ' ' && message[at - 1] != '(') continue;
        const std::size_t end =
            std::min(message.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at), message.size());
        std::string keyword = message.substr(at + 2, end - at - 2);
        std::ranges::replace(keyword, '-', '_');
        if (!keyword.empty()) message.replace(at, end - at, '`' + keyword + '`');
    }
    return message;
}

PyObject* exception_for(isoforge_status status) {
    switch (status) {
        case ISOFORGE_OUT_OF_MEMORY:
        case ISOFORGE_DEVICE_OUT_OF_MEMORY: return PyExc_MemoryError;
        case ISOFORGE_INTERNAL_ERROR:
        case ISOFORGE_NO_RANDOMNESS:
        case ISOFORGE_NO_DRIVER:
        case ISOFORGE_NO_SUCH_DEVICE:
        case ISOFORGE_DEVICE_FAILED:
        case ISOFORGE_NO_RUNTIME_COMPILER: return PyExc_RuntimeError;
        default: return PyExc_ValueError;
    }
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        PyErr_Format(exception_for(error.status()), "%s", error.what());
    } catch (const std::invalid_argument& error) {
        PyErr_Format(PyExc_ValueError, "%s", with_keywords(error.what()).c_str());
    }
}

// A child would wait for ever on the idle threads of GNU OpenMP, which do not come with it.
void end_idle_threads_before_a_fork() {
    const auto end = nanobind::cpp_function([] { omp_pause_resource_all(omp_pause_soft); });
    nanobind::module_::import_("os").attr("register_at_fork")(nanobind::arg("before") = end);
}

}  // namespace
}  // namespace isoforge::python

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_core, module) {
    using namespace isoforge::python;
    nanobind::set_leak_warnings(false);  // a daemon thread or a notebook keeps objects to the end
    nanobind::register_exception_translator(translate);
    end_idle_threads_before_a_fork();
    module.attr("VERSION") = ISOFORGE_VERSION;
    module.attr("LIMITS") = nanobind::dict();  // the parts add the greatest values of their arguments
    bind_fields(module);
    bind_elements(module);
    bind_batches(module);
    bind_programs(module);
    bind_curves(module);
    bind_points(module);
    bind_protocols(module);
    bind_planners(module);
    bind_chains(module);
    bind_searches(module);
    bind_cheapest(module);
    bind_moduli(module);
}
