#include "host/finder/moduli/certificate_json.hpp"

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/json/record.hpp"
#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge::moduli {
namespace {

const JsonValue& member(const JsonRecord& record, const char* key) {
    if (const JsonValue* value = record.find(key)) return *value;
    throw InputError("the certificate has no \"{}\"", key);
}

Integer number_in(const JsonValue& value, const char* key) try {
    if (value.text() == nullptr) throw InputError("expected a number, not a JSON {}", value.type_name());
    return parse_integer(*value.text());
} catch (const InputError& error) {
    throw InputError("{}: {}", key, error.what());
}

std::uint64_t word_in(const JsonValue& value, const char* key) {
    const Integer n = number_in(value, key);
    if (!n.fits_ulong_p()) throw InputError("{}: {} is not from 0 to 2^64 - 1", key, excerpt(n.get_str()));
    return n.get_ui();
}

const char* witness_key(Neighbour neighbour) {
    return neighbour == Neighbour::successor ? "lucas_parameter" : "base";
}

}  // namespace

std::string certificate_to_json(const Certificate& certificate) {
    const auto& [n, primes, witness, neighbour] = certificate;
    const std::int64_t format = neighbour == Neighbour::successor ? 1 : 2;
    JsonList list;
    for (const std::uint64_t prime : primes) list.emplace_back(std::to_string(prime));
    JsonObject object{{"certificate", format}, {"p", n < 0 ? n.get_str() : to_hex(n)}};
    if (format == 2) object.emplace_back("method", std::string("n-1"));
    object.emplace_back("primes", std::move(list));
    object.emplace_back(witness_key(neighbour), std::to_string(witness));
    return JsonValue(std::move(object)).dump();
}

Certificate certificate_from_json(std::string_view text, std::set<std::string>& ignored) {
    const JsonValue value = parse_json(text, "the certificate");
    if (value.object() == nullptr)
        throw InputError("a certificate is a JSON object, not a JSON {}", value.type_name());
    const JsonRecord record(*value.object());
    const std::uint64_t format = word_in(member(record, "certificate"), "certificate");
    if (format != 1 && format != 2)
        throw InputError("this is format {} of a certificate; it needs a newer isoforge", format);
    if (format == 2 && member(record, "method").dump() != R"("n-1")")
        throw InputError("the certificate's method is not n-1; it may need a newer isoforge");

    const Neighbour neighbour = format == 1 ? Neighbour::successor : Neighbour::predecessor;
    const char* const witness = witness_key(neighbour);
    Certificate certificate{
        number_in(member(record, "p"), "p"), {}, word_in(member(record, witness), witness), neighbour};
    if (bit_length(certificate.n) > max_modulus_bits)
        throw InputError("p has more than {} bits", max_modulus_bits);
    const JsonList* primes = member(record, "primes").list();
    if (primes == nullptr) throw InputError("primes is not a list");
    for (const JsonValue& prime : *primes) certificate.primes.push_back(word_in(prime, "primes"));
    record.pass_over({"name", "id", "want", "why"});
    for (const std::string_view key : record.unread()) ignored.emplace(key);
    return certificate;
}

}  // namespace isoforge::moduli
