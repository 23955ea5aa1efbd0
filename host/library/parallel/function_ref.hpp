#pragma once

namespace isoforge::core {

// A borrowed callable. Unlike std::function it never allocates, so it must not outlive what it was made from.
template <class Signature>
class FunctionRef;

template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <class Function>
    FunctionRef(const Function& function)
        : function_(&function), call_([](const void* erased, Arguments... arguments) -> Result {
              return (*static_cast<const Function*>(erased))(arguments...);
          }) {}

    Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

private:
    const void* function_;
    Result (*call_)(const void*, Arguments...);
};

}  // namespace isoforge::core
