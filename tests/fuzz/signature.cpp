// The first byte chooses a valid SQIsign signature, and each three after it flip bits of one byte of its key
// or signed message. Most of it so stays valid, and reaches the later checks. A byte that is left over sets
// the length.
#include "bench/sqisign/samples.hpp"
#include "tests/fuzz/target.hpp"

namespace isoforge::fuzz {

void feed(std::string_view input) {
    if (input.empty()) return;
    const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(input[i]); };
    static const std::array fields{bench::sqisign_field(1), bench::sqisign_field(3), bench::sqisign_field(5)};
    static std::array verifiers{Sqisign(fields[0]), Sqisign(fields[1]), Sqisign(fields[2])};
    const int choice = byte(0) < 16 ? 2 : byte(0) < 32 ? 1 : 0;  // the higher levels are slower
    const std::vector<bench::SignedSample> samples = bench::sqisign_samples(2 * choice + 1);
    const bench::SignedSample& valid = samples[byte(0) % samples.size()];

    bench::SignedSample altered = valid;
    const std::size_t size = valid.key.size() + valid.signed_message.size();
    for (std::size_t i = 1; i + 3 <= input.size(); i += 3) {
        const std::size_t at = (byte(i) + std::size_t{256} * byte(i + 1)) % size;
        (at < valid.key.size() ? altered.key[at] : altered.signed_message[at - valid.key.size()]) ^=
            byte(i + 2);
    }
    if (input.size() % 3 == 2) altered.signed_message.resize(byte(input.size() - 1) * std::size_t{2});

    const isoforge_status status = verifiers[choice].status(altered.job(fields[choice]));
    require(status == ISOFORGE_OK || status == ISOFORGE_WRONG_LENGTH ||
                status == ISOFORGE_INVALID_PUBLIC_KEY || status == ISOFORGE_INVALID_SIGNATURE,
            isoforge_status_message(status));
    const auto message = [&](const bench::SignedSample& sample) {
        const SqisignJob job = sample.job(fields[choice]);
        return std::vector(job.message, job.message + job.message_length);
    };
    if (altered.key == valid.key && altered.signed_message == valid.signed_message)
        require(status == ISOFORGE_OK, "a refusal leaves nothing behind");
    if (message(altered) != message(valid)) require(status != ISOFORGE_OK, "no other message is signed");
}

}  // namespace isoforge::fuzz
