#include "base/text.h"

#include <doctest/doctest.h>

#include "base/unicode.h"

namespace slipfit {

TEST_CASE("text is handled alike in every script") {
  CHECK(lower_case("ZEIT Čas ВРЕМЯ Θ") == "zeit čas время θ");
  CHECK(trimmed("\ufeff\u00a0a b\u200b\r\n") == "a b");
  CHECK(trimmed(" \u3000").empty());
  CHECK(with_plain_widths("１２．５\u202fm²") == "12.5 m²");
}

TEST_CASE("a name that is no UTF-8 keeps its bytes until it is written") {
  CHECK(lower_case(trimmed("\xe4"
                           "B\xfc ")) ==
        "\xe4"
        "b\xfc");
  CHECK(valid_utf8("\xe4.mp4") == "\ufffd.mp4");
}

}  // namespace slipfit
