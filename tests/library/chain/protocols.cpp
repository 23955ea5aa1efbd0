// SIDH, eSIDH and SIKE, in the library and as commands.
#include <openssl/evp.h>

#include <isoforge/sidh.hpp>
#include <isoforge/sike.hpp>
#include <numeric>
#include <set>

#include "host/library/field/boundary.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/library/isogeny/jobs.hpp"

namespace isoforge::test {
namespace {

using nlohmann::json;

std::string hex_of(const Bytes& bytes) {
    std::string hex;
    for (const std::uint8_t byte : bytes)
        hex += {"0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
    return hex;
}

Bytes digest(const EVP_MD* method, const Bytes& text, std::size_t length) {
    Bytes result(length);
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit_ex(context.get(), method, nullptr);
    EVP_DigestUpdate(context.get(), text.data(), text.size());
    if (method == EVP_shake256()) {
        EVP_DigestFinalXOF(context.get(), result.data(), length);
    } else {
        EVP_DigestFinal_ex(context.get(), result.data(), nullptr);
    }
    return result;
}

// The generator behind NIST's known answers: AES-256 in counter mode, rekeyed after every call.
class Generator {
public:
    explicit Generator(const Bytes& seed) : state_(48) { state_ = encrypt(seed); }

    Bytes next(std::size_t length) {
        const std::size_t whole_blocks = (length + 15) / 16 * 16;
        Bytes stream = encrypt(Bytes(whole_blocks + 48));
        state_.assign(stream.end() - 48, stream.end());
        stream.resize(length);
        return stream;
    }

private:
    // The state is a key and a counter, whose own block is skipped.
    [[nodiscard]] Bytes encrypt(Bytes text) const {
        text.insert(text.begin(), 16, 0);
        const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(EVP_CIPHER_CTX_new(),
                                                                                      EVP_CIPHER_CTX_free);
        int length = static_cast<int>(text.size());
        EVP_EncryptInit_ex(context.get(), EVP_aes_256_ctr(), nullptr, state_.data(), &state_[32]);
        EVP_EncryptUpdate(context.get(), text.data(), &length, text.data(), length);
        return {text.begin() + 16, text.end()};
    }

    Bytes state_;
};

// The seeds of the known answers, in turn, are 48 bytes each from this one.
Generator seeds() {
    Bytes entropy(48);
    std::iota(entropy.begin(), entropy.end(), 0);
    return Generator(entropy);
}

Field field_of(const std::string& prime) { return Field(bytes_of(parse_prime(prime)), {.degree = 2}); }

struct Record {
    Bytes keygen_random;
    Bytes message;
    Sike::Keys keys;
    Sike::Encapsulation sent;

    [[nodiscard]] std::string text() const {
        return hex_of(keys.public_key) + hex_of(keys.secret_key) + hex_of(sent.ciphertext) +
               hex_of(sent.shared_secret);
    }
};

Record make_record(Sike& sike, const Bytes& seed) {
    Generator random(seed);
    Record record;
    record.keygen_random = random.next(sike.sizes().shared_secret);
    for (const std::uint8_t byte : random.next(sike.sizes().keygen_random - sike.sizes().shared_secret)) {
        record.keygen_random.push_back(byte);
    }
    record.message = random.next(sike.sizes().encaps_random);
    record.keys = sike.keygen(record.keygen_random);
    record.sent = sike.encaps(record.keys.public_key, record.message);
    CHECK(sike.decaps(record.keys.secret_key, record.sent.ciphertext) == record.sent.shared_secret);
    return record;
}

// The SHA-256 of pk, sk, ct and ss, in capital hexadecimal.
const std::pair<std::string, const char*> first_records[] = {
    {"p434", "D53CDD0618509F53C08D6AC9BCF8FEC215583B75794307A19BC5EC1BCB32E6B0"},
    {"p503", "9A4E5E43EBE51934ADEC88CADC0021BC9D74EC6A054F5644C63D5617F7AB7885"},
    {"p610", "0D05FDA8DA3E72C08920B21FF9A1C02F6C577AE9A13779B2FABE34A07FB41321"},
    {"p751", "7489801BCDDFC261D162D2FADA758594E681758CB353E7B0F649D2784056B5BA"}};

TEST_CASE("the first known answer of each set, in the library and in either representation") {
    Jobs jobs;
    for (const auto& [set, wanted] : first_records) {
        Sike sike(field_of("sike-" + set));
        const Record record = make_record(sike, seeds().next(48));
        const std::string text = record.text();
        CHECK(hex_of(digest(EVP_sha256(), {text.begin(), text.end()}, 32)) == wanted);

        const std::string pk = hex_of(record.keys.public_key);
        const std::string sk = hex_of(record.keys.secret_key);
        const std::string ct = hex_of(record.sent.ciphertext);
        const std::string ss = hex_of(record.sent.shared_secret);
        jobs.push_back({{"op", "keygen"},
                        {"params", set},
                        {"random", hex_of(record.keygen_random)},
                        {"want", {{"pk", pk}, {"sk", sk}}}});
        jobs.push_back({{"op", "encaps"},
                        {"params", set},
                        {"pk", pk},
                        {"random", hex_of(record.message)},
                        {"want", {{"ct", ct}, {"ss", ss}}}});
        jobs.push_back(
            {{"op", "decaps"}, {"params", "SIKE" + set}, {"sk", sk}, {"ct", ct}, {"want", {{"ss", ss}}}});
    }
    const auto check = [](const json& job, const json& answer) { CHECK(answer == job.at("want")); };
    check_answers({"sike", "--threads", "2"}, jobs, check);
    check_answers({"sike", "--repr", "pmns", "--strategy", "quick", "--threads", "3"}, jobs, check);
}

TEST_CASE("all the known answers of SIKE, from their seeds", "[shared]") {
    for (const auto& entry : first_records) {
        Sike sike(field_of("sike-" + entry.first));
        const std::string name =
            "vectors/sike-kat/PQCkemKAT_" + std::to_string(sike.sizes().secret_key) + ".rsp";
        std::map<std::string, std::vector<std::string>> values;
        for (const std::string& line : lines_of(read_file(shared_path(name)))) {
            if (const auto at = line.find(" = "); at != std::string::npos) {
                values[line.substr(0, at)].push_back(line.substr(at + 3));
            }
        }
        REQUIRE(values["seed"].size() >= 20);
        Generator source = seeds();
        for (std::size_t i = 0; i < values["seed"].size(); ++i) {
            const Bytes seed = source.next(48);
            REQUIRE(hex_of(seed) == values["seed"][i]);
            CHECK(make_record(sike, seed).text() ==
                  values["pk"][i] + values["sk"][i] + values["ct"][i] + values["ss"][i]);
        }
    }
}

TEST_CASE("a tampered ciphertext is rejected implicitly") {
    Sike sike(field_of("sike-p434"));
    const Record record = make_record(sike, Bytes(48));
    const Bytes& honest = record.sent.ciphertext;
    std::vector<Bytes> forgeries{Bytes(honest.size()), Bytes(honest.size(), 0xff)};
    for (const std::size_t at : {0, 54, 200, 329, 330, 345}) {
        forgeries.push_back(honest);
        forgeries.back()[at] ^= at == 54 ? 0x80 : 1;
    }
    for (const Bytes& forged : forgeries) {
        Bytes text(record.keys.secret_key.begin(), record.keys.secret_key.begin() + 16);
        for (const std::uint8_t byte : forged) text.push_back(byte);
        CHECK(sike.decaps(record.keys.secret_key, forged) == digest(EVP_shake256(), text, 16));
    }
}

TEST_CASE("a bad SIKE key gets an error that names the cause") {
    Sike sike(field_of("sike-p434"));
    const Sike::Keys keys = sike.keygen();
    CHECK(keys.secret_key != sike.keygen().secret_key);
    const auto changed = [](Bytes bytes, std::size_t at, std::uint8_t bits) {
        bytes[at] ^= bits;
        return hex_of(bytes);
    };
    const auto job = [](const char* op, const char* key, const std::string& value, const char* cause) {
        json result{{"params", "p434"}, {"op", op}, {"ct", hex_of(Bytes(346))}, {"mentions", cause}};
        result[key] = value;
        return result;
    };
    check_refusals({"sike"},
                   {job("encaps", "pk", hex_of(Bytes(329)), "needs 660"),
                    job("encaps", "pk", "0g", "character 2 is not a hexadecimal digit"),
                    job("encaps", "pk", changed(keys.public_key, 54, 0x80), "pk: a value is not below p"),
                    job("encaps", "pk", changed(keys.public_key, 7, 1), "not a basis"),
                    job("encaps", "pk", hex_of(Bytes(330)), "not a basis"),
                    job("decaps", "sk", changed(keys.secret_key, 43, 2), "sk: a scalar"),
                    job("decaps", "sk", changed(keys.secret_key, 373, 0x80), "not below p"),
                    job("keygen", "random", "", "its length"), job("keygen", "params", "p435", "not one of"),
                    job("keygen", "Random", "", "its length"),
                    job("keygen", "seed", "00", "call it \"random\""), job("sign", "pk", "", "not one of")});
    CHECK(core::guard([&] { (void)sike.encaps(Bytes(331)); }) == ISOFORGE_WRONG_LENGTH);
    CHECK(core::guard([&] { (void)sike.decaps(keys.secret_key, {}); }) == ISOFORGE_WRONG_LENGTH);
    CHECK(core::guard([] { Sike(field_of("esidh-p443")); }) == ISOFORGE_NOT_A_SIKE_PRIME);
}

// Both public keys and the shared secret.
std::array<Bytes, 3> exchange(Sidh& sidh, const Bytes& alice, const Bytes& bob) {
    const Bytes from_alice = sidh.public_key(ISOFORGE_ALICE, alice);
    const Bytes from_bob = sidh.public_key(ISOFORGE_BOB, bob);
    const Bytes shared = sidh.agree(ISOFORGE_ALICE, from_bob, alice);
    CHECK(sidh.agree(ISOFORGE_BOB, from_alice, bob) == shared);
    return {from_alice, from_bob, shared};
}

TEST_CASE("SIDH agrees on any suitable prime, with bases that depend on it alone") {
    for (const char* prime : {"11", "419", "431", "2^33*3^19-1", "sqisign-248", "zero-word-765"}) {
        INFO(prime);
        Sidh sidh(field_of(prime));
        Sidh other(field_of(prime), {.threads = 2});
        const Bytes alice = sidh.generate_secret(ISOFORGE_ALICE);
        const Bytes bob = sidh.generate_secret(ISOFORGE_BOB);
        CHECK(exchange(sidh, alice, bob) == exchange(other, alice, bob));
    }
}

TEST_CASE("SIDH agrees for every pair of secrets over a small field") {
    Sidh sidh(field_of("431"));
    std::set<Bytes> keys;
    for (std::uint8_t alice = 0; alice < 16; ++alice) {
        for (std::uint8_t bob = 0; bob < 16; ++bob) keys.insert(exchange(sidh, {alice}, {bob})[0]);
    }
    CHECK(keys.size() == 16);
    CHECK(core::guard([&] { (void)sidh.public_key(ISOFORGE_BOB, Bytes{16}); }) ==
          ISOFORGE_SECRET_OUT_OF_RANGE);
    CHECK(core::guard([&] { (void)sidh.public_key(ISOFORGE_BOB, Bytes(2)); }) == ISOFORGE_WRONG_LENGTH);
    // Her own key holds points of Bob's order.
    CHECK(core::guard([&] { (void)sidh.agree(ISOFORGE_ALICE, *keys.begin(), Bytes{3}); }) ==
          ISOFORGE_INVALID_PUBLIC_KEY);
}

TEST_CASE("the two forms of eSIDH give the same keys") {
    for (const char* prime : {"59", "419", "esidh-p443", "esidh-p508", "esidh-p628", "esidh-p765"}) {
        INFO(prime);
        Sidh parallel(field_of(prime), {ISOFORGE_SIDH_EXTENDED_PARALLEL, 2});
        Sidh crt(field_of(prime), {ISOFORGE_SIDH_EXTENDED_CRT});
        REQUIRE(crt.degree(ISOFORGE_BOB).size() == 2);
        CHECK(crt.degree(ISOFORGE_BOB)[1].prime == (prime == std::string("419") ? 7 : 5));
        const Bytes alice = crt.generate_secret(ISOFORGE_ALICE);
        const Bytes bob = parallel.generate_secret(ISOFORGE_BOB);
        CHECK(exchange(parallel, alice, bob) == exchange(crt, alice, bob));
    }
}

TEST_CASE("the exchange command runs on a prime, or says why not") {
    const Outcome outcome =
        run_isoforge({"exchange", "esidh-p443", "--variant", "esidh-crt", "--runs", "1", "--json"});
    REQUIRE(outcome.status == 0);
    CHECK(json::parse(lines_of(outcome.out).at(1)).at("degree") == "3^73*5^45");
    for (const auto& [prime, cause] :
         {std::pair{"431", "two odd primes"}, {"433", "1 mod 4"}, {"435", "not prime"}}) {
        const Outcome refused = run_isoforge({"exchange", prime, "--variant", "esidh-parallel"});
        CHECK(refused.status == 2);
        CHECK_THAT(refused.err, mentions(cause));
    }
    for (const char* command : {"exchange", "sike"})
        CHECK_THAT(run_isoforge({command, "--help"}).out, mentions("broken"));
}

}  // namespace
}  // namespace isoforge::test
