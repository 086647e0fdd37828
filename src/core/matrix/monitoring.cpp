#include "core/matrix/monitoring.hpp"

#include "core/matrix/thinning.hpp"
#include "core/order/map.hpp"

#include <filesystem>
#include <set>

namespace radixrank {
namespace {

constexpr std::string_view report_heading = "# POINT TO POINT";

bool line_holds(std::string_view line, std::string_view text) {
    return line.find(text) != std::string_view::npos;
}

// Without the tag of `mpiexec --tag-output` or `srun --label`.
std::string_view untagged(std::string_view line) {
    line = trim(line);
    const std::size_t colon = line.substr(0, 64).find(':');
    const bool is_tagged = colon != std::string_view::npos &&
                           (starts_with(line, "[") || all_digits(line.substr(0, colon)));
    return is_tagged ? trim(line.substr(colon + 1)) : line;
}

// PREFIX for "PREFIX.RANK.prof".
std::optional<std::string> monitoring_prefix_of(const std::string &name) {
    const std::filesystem::path file(name);
    const std::string rank = file.stem().extension().string();
    if (file.extension() != ".prof" || rank.empty() || !all_digits(rank.substr(1)))
        return std::nullopt;
    return file.stem().stem().string();
}

// A rank's report has these lines, with tabs between the fields:
//   E RANK PEER N bytes M msgs sent   the program's messages; a histogram may follow
//   I ...                             the library's own, if they are told apart
//   S ... and R ...                   what RANK's one-sided calls sent to PEER, and fetched from it
//   C ...                             an estimate for collectives, whose messages E or I has
//   D NAME procs: 0,1,2               a communicator, with its sums in O2A, A2O and A2A lines
class MonitoringReader {
public:
    void read(PreviewedLines &lines) {
        lines.each_from(0, [&](std::string_view line) { read_line(untagged(line)); });
    }

    Matrix finish(std::optional<int> wanted) {
        const int highest = count_of(has_report_) - 1;
        const int ranks =
            world_size_.value_or(std::max({highest + 1, headings_, wanted.value_or(0)}));
        if (highest < 0 || highest >= ranks)
            throw Error(highest < 0 ? "the monitoring saw no traffic."
                                    : "rank " + std::to_string(highest) + " is not among the " +
                                          std::to_string(ranks) + " of MPI_COMM_WORLD.",
                        "Give the reports of one whole run.");
        has_report_.resize(ranks);
        const int reports =
            static_cast<int>(std::count(has_report_.begin(), has_report_.end(), true));
        // Where only the lines of traffic were kept, a rank that sends nothing leaves no trace.
        const bool is_excerpt = !world_size_ && reports > std::max(headings_, 1);
        if (reports < ranks && (world_size_ || headings_ < ranks) && !is_excerpt) {
            const auto missing = std::find(has_report_.begin(), has_report_.end(), false);
            throw Error("this is Open MPI's monitoring of " + std::to_string(reports) + " of " +
                            counted(ranks, "rank") + ", and lacks rank " +
                            std::to_string(missing - has_report_.begin()) + ".",
                        "Each rank writes a file PREFIX.RANK.prof. Give PREFIX, or the folder of "
                        "them all.");
        }
        check_matrix_size(ranks, wanted);
        Matrix matrix{.traffic = flows_.finish(ranks), .form = "Open MPI's monitoring"};
        matrix.traffic.merge();
        if (reports < ranks)
            matrix.notes.push_back("nothing sent by " + counted(ranks - reports, "rank"));
        if (headings_ > ranks)
            matrix.notes.push_back(counted(headings_, "report") + " added up");
        return matrix;
    }

private:
    void read_line(std::string_view line) {
        headings_ += line_holds(line, report_heading) ? 1 : 0;
        constexpr std::size_t longest_start = 200; // up to the histogram
        const auto words = words_of(line.substr(0, longest_start));
        if (words.size() < 2)
            return;
        const auto kind = words[0];
        const bool has_counts = line_holds(line, "msgs sent");
        const bool is_pair = kind.size() == 1 && line_holds("EISRC", kind);
        if (kind == "D" && words[1] == "MPI_COMM_WORLD")
            read_world(line);
        else if (has_counts && (kind == "O2A" || kind == "A2O" || kind == "A2A"))
            has_report_[read_rank(words[1])] = true;
        else if (has_counts || (is_pair && line[1] == '\t' && all_digits(words[1])))
            read_pair(words, is_pair && line.find("msgs sent") == line.rfind("msgs sent"));
    }

    void read_pair(const std::vector<std::string_view> &words, bool starts_well) {
        if (!starts_well || words.size() < 8 || words[4] != "bytes" || words[6] != "msgs")
            throw Error("this line of Open MPI's monitoring is cut short, or mixed with another.",
                        "Have each rank write a file, with --mca pml_monitoring_enable_output 3 "
                        "--mca pml_monitoring_filename PREFIX.");
        const int rank = read_rank(words[1]);
        const int peer = read_rank(words[2]);
        const double bytes = parse_amount(words[3]);
        has_report_[rank] = true;
        const bool is_fetched = words[0] == "R";
        if (bytes > 0 && words[0] != "C")
            flows_.add(
                {.from = is_fetched ? peer : rank, .to = is_fetched ? rank : peer, .bytes = bytes});
    }

    void read_world(std::string_view line) {
        const int size = static_cast<int>(std::count(line.begin(), line.end(), ',')) + 1;
        if (world_size_ && *world_size_ != size)
            throw Error("this report is of a job of " + counted(size, "rank") +
                            ", but an earlier one is of " + std::to_string(*world_size_) + ".",
                        "Remove the files of other runs.");
        world_size_ = size;
    }

    int read_rank(std::string_view word) {
        const auto rank = parse_unsigned(word, most_slots - 1);
        if (!rank)
            throw Error(quote(word) + " is not a rank.",
                        "A matrix may have " + std::to_string(most_slots) + " ranks.");
        has_report_.resize(std::max<std::size_t>(has_report_.size(), *rank + 1));
        return static_cast<int>(*rank);
    }

    std::vector<bool> has_report_; // by rank
    std::optional<int> world_size_;
    int headings_ = 0;
    FlowCollector flows_;
};

} // namespace

bool is_monitoring_output(const PreviewedLines &lines) {
    return std::any_of(lines.preview().begin(), lines.preview().end(), [](const std::string &line) {
        return untagged(line) == report_heading ||
               (line_holds(line, "msgs sent") && line_holds(line, " bytes") &&
                (starts_with(untagged(line), "E\t") || starts_with(untagged(line), "E ") ||
                 starts_with(untagged(line), "I\t")));
    });
}

Words monitoring_files(const std::string &path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const bool is_folder = fs::is_directory(path, ignored);
    if (!is_folder && fs::exists(path, ignored))
        return {};
    const fs::path folder = is_folder ? fs::path(path) : fs::path(path).parent_path();
    std::set<std::string> prefixes;
    Words files;
    for (const auto &name :
         names_in_folder(folder.empty() ? "." : folder.string()).value_or(Words())) {
        const auto prefix = monitoring_prefix_of(name);
        if (prefix && (is_folder || *prefix == fs::path(path).filename().string())) {
            prefixes.insert(*prefix);
            files.push_back((folder / name).string());
        }
    }
    if (prefixes.size() > 1)
        throw Error(quote(path) + " holds Open MPI's monitoring of several runs.",
                    "Name one by its prefix, such as " +
                        printable((folder / *prefixes.begin()).string()) + ".");
    std::sort(files.begin(), files.end());
    return files;
}

Matrix read_monitoring_output(PreviewedLines &lines, std::optional<int> ranks) {
    MonitoringReader reader;
    reader.read(lines);
    return from_source(printable(lines.path()), [&] { return reader.finish(ranks); });
}

Matrix read_monitoring_files(const std::string &path, std::size_t longest_file,
                             std::optional<int> ranks) {
    MonitoringReader reader;
    Checksum checksum;
    for (const auto &file : monitoring_files(path)) {
        LineReader lines(file, longest_file);
        PreviewedLines previewed(lines);
        reader.read(previewed);
        checksum.add(lines.checksum());
    }
    Matrix matrix = from_source(printable(path), [&] { return reader.finish(ranks); });
    matrix.checksum = checksum.decimal();
    return matrix;
}

} // namespace radixrank
