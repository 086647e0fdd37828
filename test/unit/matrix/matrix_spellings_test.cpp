// Random matrices, written in every way that is understood, must be read back as they were.
#include "core/base/random.hpp"
#include "core/matrix/matrix_market.hpp"
#include "unit/matrix/matrix_helpers.hpp"

namespace radixrank {
namespace {

class MatrixSpeller {
public:
    explicit MatrixSpeller(std::uint64_t seed)
        : random_(seed), ranks_(4 + random_.below(9)), bytes_(ranks_, Ints(ranks_)),
          separator_(pick({",", ";", "\t", " ", "|"})),
          style_(pick({"plain", "decimal", "exponent", "thousands", "unit"})),
          zero_(separator_ == " " ? pick({"0", "-"}) : pick({"0", "-", ""})) {
        // A ring gives each row a number. One of seven digits shows what the marks mean.
        for (int from = 0; from < ranks_; from++)
            for (int to = 0; to < ranks_; to++)
                if (to == (from + 1) % ranks_ || (to != from && random_.below(3) == 0))
                    bytes_[from][to] = 100 + random_.below(toss() ? 900 : 900000);
        bytes_[0][1] = 1234567;
    }

    Traffic traffic() const {
        Traffic traffic{.ranks = ranks_, .flows = {}};
        for (int from = 0; from < ranks_; from++)
            for (int to = 0; to < ranks_; to++)
                if (bytes_[from][to] > 0)
                    traffic.flows.push_back(
                        {.from = from, .to = to, .bytes = 1.0 * bytes_[from][to]});
        return traffic;
    }

    std::string table() {
        const bool has_labels = random_.below(3) > 0;
        const std::string stem = pick({"", "rank", "Rank ", "P", "r00"});
        const auto label = [&](int rank) {
            return rank == ranks_ ? pick({"Total", "Sum", "All"}) : stem + std::to_string(rank);
        };
        Ints rows = sequence(ranks_);
        Ints columns = rows;
        if (has_labels) {
            random_.shuffle(rows);
            random_.shuffle(columns);
        }
        // The index after the last rank stands for the totals.
        for (Ints *lines : {&rows, &columns})
            if (has_labels && toss())
                lines->push_back(ranks_);
        std::vector<Words> cells;
        if (has_labels) {
            cells.push_back({pick({"", "src\\dst"})});
            for (const int column : columns)
                cells.back().push_back(label(column));
        }
        for (const int row : rows) {
            cells.push_back(has_labels ? Words{label(row)} : Words());
            for (const int column : columns)
                cells.back().push_back(number(sum_at(row, column)));
        }
        return text_of(cells);
    }

    std::string list() {
        const Words names = {pick({"sender", "SRC", "From", "source_rank"}),
                             pick({"receiver", "DST", "To", "TargetRank"}),
                             pick({"bytes", "Size", "volume"}), "messages"};
        const bool has_header = toss();
        Ints columns = sequence(has_header ? 3 + random_.below(2) : 3);
        std::vector<Words> rows;
        for (const Flow &flow : traffic().flows) {
            const int part = 1 + random_.below(99);
            for (const int bytes : {part, static_cast<int>(flow.bytes) - part})
                rows.push_back(
                    {std::to_string(flow.from), std::to_string(flow.to), number(bytes), "1"});
        }
        random_.shuffle(rows);
        if (has_header) {
            random_.shuffle(columns);
            rows.insert(rows.begin(), names);
        }
        std::vector<Words> cells;
        for (const Words &row : rows) {
            cells.emplace_back();
            for (const int column : columns)
                cells.back().push_back(row[column]);
        }
        return text_of(cells);
    }

    std::string monitoring() {
        Words reports(ranks_, "# POINT TO POINT\n");
        for (const Flow &flow : traffic().flows) {
            const std::string kind = pick({"E", "I", "S", "R"});
            const int rank = kind == "R" ? flow.to : flow.from;
            const std::string fields = "\t" + join(Ints{rank, flow.from + flow.to - rank}, "\t") +
                                       "\t" + fixed(flow.bytes, 0) + " bytes\t1 msgs sent\n";
            reports[rank].append(kind).append(fields).append("C").append(fields);
        }
        random_.shuffle(reports);
        return join(reports, "");
    }

    std::string market() const {
        std::string text;
        write_matrix_market(traffic(), &Flow::bytes, "",
                            [&](std::string_view piece) { text += piece; });
        return text;
    }

private:
    bool toss() { return random_.below(2) == 0; }

    std::string pick(const Words &choices) { return choices[random_.below(count_of(choices))]; }

    int sum_at(int row, int column) const {
        int sum = 0;
        for (int from = 0; from < ranks_; from++)
            for (int to = 0; to < ranks_; to++)
                if ((row == from || row == ranks_) && (column == to || column == ranks_))
                    sum += bytes_[from][to];
        return sum;
    }

    std::string number(int value) const {
        const bool has_decimal_commas = separator_ == ";" || separator_ == "\t";
        std::string digits = std::to_string(value);
        if (value == 0)
            return zero_;
        if (style_ == "decimal")
            return digits + (has_decimal_commas ? ",00" : ".0");
        if (style_ == "exponent")
            return digits + "00E-02";
        if (style_ == "unit")
            return digits + " B";
        if (style_ == "plain")
            return digits;
        for (int at = count_of(digits) - 3; at > 0; at -= 3)
            digits.insert(at, has_decimal_commas ? "." : separator_ == " " ? "'" : ",");
        return separator_ == "," ? '"' + digits + '"' : digits;
    }

    std::string text_of(const std::vector<Words> &cells) {
        const std::string line_end = pick({"\n", "\r\n", "\n\n"});
        std::string text = pick({"", "\xef\xbb\xbf"}) + pick({"", "Traffic\n", "# made by hand\n"});
        const bool is_markdown = separator_ == "|" && !zero_.empty() && toss();
        for (const Words &row : cells) {
            text += is_markdown ? "| " + join(row, " | ") + " |" : join(row, separator_);
            text += line_end + (is_markdown && &row == cells.data() ? "|---|---|\n" : "");
        }
        return text;
    }

    Random random_;
    int ranks_;
    std::vector<Ints> bytes_;
    std::string separator_;
    std::string style_;
    std::string zero_;
};

TEST(MatrixSpellings, AreAllReadBackTheSame) {
    for (int seed = 0; seed < 60; seed++) {
        MatrixSpeller speller(seed);
        const Traffic traffic = speller.traffic();
        const std::string expected = flows_text(traffic);
        const std::string table = speller.table();
        ASSERT_EQ(flows_from(table, traffic.ranks), expected) << table;
        ASSERT_EQ(flows_from(table), expected) << table;
        const std::string other = seed % 4 == 0   ? speller.monitoring()
                                  : seed % 4 == 1 ? speller.market()
                                                  : speller.list();
        ASSERT_EQ(flows_from(other, traffic.ranks), expected) << other;
    }
}

} // namespace
} // namespace radixrank
