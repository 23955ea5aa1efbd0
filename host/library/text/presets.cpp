#include "host/library/text/presets.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace isoforge {
namespace {

constexpr auto table = std::to_array<Preset>({
    {"sike-p434", "2^216*3^137-1", "SIKE (broken)"},
    {"sike-p503", "2^250*3^159-1", "SIKE (broken)"},
    {"sike-p610", "2^305*3^192-1", "SIKE (broken)"},
    {"sike-p751", "2^372*3^239-1", "SIKE (broken)"},
    {"pmns-p736", "2^361*3^236-1", "PMNS"},
    {"esidh-p443", "2^222*3^73*5^45-1", "eSIDH (broken)"},
    {"esidh-p508", "2^258*3^74*5^57-1", "eSIDH (broken)"},
    {"esidh-p628", "2^320*3^94*5^67*7-1", "eSIDH (broken)"},
    {"esidh-p765", "2^388*3^119*5^81-1", "eSIDH (broken)"},
    {"zero-word-765", "2^384*3^154*5^5*7^22*11^6*17^3*29^3*37^2*43-1", "Bos and Friedberger"},
    {"zero-word-957", "2^480*3^192*5^17*7^9*11^4*13^10*17^5*19*31^2*43*47^3-1", "Bos and Friedberger"},
    {"velu-1792",
     "2^2*19*31*83*3119*6143*9173*12203*15233*18269*21313*24329*27361*30389*33409*36451*39499*42499*"
     "45533*48563*51593*54617*57641*60679*63703*66733*69761*72797*75821*78853*81883*84913*87943*90971*"
     "93997*97039*100057*103087*106121*109141*112181*115201*118247*121259*124291*127321*130349*133379*"
     "136417*139439*142469*145501*148513*151553*154589*157627*160639*163673*166703*169733*172759*175811*"
     "178817*181871*184879*187907*190979*193979*196991*200023*203051*206081*209123*212141*215179*218213*"
     "221227*224261*227299*230327*233347*236377*239417*242441*245471*248509*251519*254557*257591*260609*"
     "263647*266671*269701*272737*275767*278801*281833*284857*287873*290923*293941*296969*299993*303019*"
     "306049*309079*312107*315179*321193-1",
     "parallel square-root Vélu"},
    {"csidh-512", "2*primorial(373)*587-1", "CSIDH"},
    {"csidh-1024", "2*primorial(733)*983-1", "CSIDH"},
    {"csidh-1792", "2*primorial(1289)/149-1", "parallel square-root Vélu"},
    {"csidh-9216", "2*primorial(6481)/263/6373-1", "parallel square-root Vélu"},
    {"ctidh-511", "2*primorial(373)*587-1", "CTIDH"},
    {"ctidh-512", "2*primorial(373)*587-1", "CTIDH"},
    {"ctidh-1024", "2*primorial(733)*983-1", "CTIDH"},
    {"ctidh-2048", "2*primorial(1459)/5*3413-1", "CTIDH"},
    {"sqisign-248", "5*2^248-1", "SQIsign 2"},
    {"sqisign-376", "65*2^376-1", "SQIsign 2"},
    {"sqisign-500", "27*2^500-1", "SQIsign 2 and 3"},
    {"sqisign-324", "3*2^324-1", "SQIsign 3"},
    {"sqisign-664", "17*2^664-1", "SQIsign 3"},
    {"poke-1", "2^129*3^164*5^18-1", "POKE"},
    {"poke-3", "2^192*3^243*5^28*7^2-1", "POKE"},
    {"poke-5", "2^256*3^324*5^36*547-1", "POKE"},
    {"dctidh-194", "2^386*primorial(1187)*7*41-1", "dCTIDH"},
    {"dctidh-205", "2^274*primorial(1277)*13*17-1", "dCTIDH"},
    {"pegasis-503", "33*2^503-1", "PEGASIS"},
    {"pegasis-1004", "15*2^1004-1", "PEGASIS"},
    {"pegasis-2026", "51*2^2026-1", "PEGASIS"},
    {"pegasis-4084", "63*2^4084-1", "PEGASIS"},
    {"cheapest32-765", "2^384*3^174*5^22*11^3*13^4*17*23^2*29^2*59-1", "isoforge"},
    {"cheapest32-951", "2^480*3^246*5^3*7*11^3*13^2*17*19*23^3*29*31^2*41*43*47-1", "isoforge"},
    {"zero32-764", "2^384*3^156*5^6*7^21*11^6*17*19*29^3*37^2*43-1", "isoforge"},
    {"zero32-955", "2^480*3^201*5^9*7^11*11*17*19^17*23*29^2*37^2-1", "isoforge"},
    {"zero64-761",
     "2^384*3^13*5^6*7^5*11^5*17^4*23^7*29^2*31^5*37^4*41^3*43*47*53*59^3*61*67*73^3*79^2*83*89*"
     "97^2*101^3*103^4*107^2*109*113^2*127-1",
     "isoforge"},
    {"zero64-758",
     "2^384*3^47*5^4*7^5*11^2*13^4*17^3*19^2*29^7*31^3*37^2*41*43^2*47^3*53^9*59*67^4*"
     "71*89^2*97*101*103*109^3-1",
     "isoforge"},
    {"unit64-762", "2^384*3^25*5^5*7^3*11^20*17^5*19^7*29^2*31^6*37*43*47*59^14*61^5*67^2*71*73^2-1",
     "isoforge"},
    {"zero32x2-762",
     "2^384*3^10*5^5*7^3*11^3*13^3*17^4*19^3*23^2*29*31^2*37^2*41^2*47^3*53^3*59*61*67^2*71^2*"
     "73^2*83*89^2*97^2*101^2*109*113^2*131*139^2*163^2*167*181*191*197*199*227*229*239-1",
     "isoforge"},
});

// Without what people write in many ways: letter case, dashes, spaces and the marks of a subscript.
std::string bare_name(std::string name) {
    std::erase_if(name,
                  [](char c) { return std::string_view("-_{} \t\r\n").find(c) != std::string_view::npos; });
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return name;
}

}  // namespace

std::span<const Preset> presets() { return table; }

const Preset* preset_named(std::string_view name) {
    std::string wanted = bare_name(std::string(name));
    // SIKE's primes also go by SIDHp434, SIKE-434 and p434.
    for (const std::string_view prefix : {"sidhp", "sike", "p"}) {
        if (wanted.starts_with(prefix) && wanted.find_first_of("0123456789") == prefix.size())
            wanted.replace(0, prefix.size(), "sikep");
    }
    const auto* found = std::ranges::find(
        table, wanted, [](const Preset& preset) { return bare_name(std::string(preset.name)); });
    return found == table.end() ? nullptr : found;
}

}  // namespace isoforge
