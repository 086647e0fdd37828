#include "core/config/features.hpp"

#include "core/config/config_file.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(Features, AreListsOfNames) {
    Features features;
    features.enable_collectives("Bcast; neighbour");
    features.enable_reordering("none");
    const auto enabled = [&](const char *name) {
        return features.collectives[collective_named(name)].enabled;
    };
    EXPECT_TRUE(enabled("bcast") && enabled("neighbor") && !enabled("reduce") && !features.cart);
    EXPECT_REFUSED(features.enable_collectives("bcast,alreduce"), "Did you mean allreduce?");
}

TEST(Rules, ComeFromGroupsInAConfigFile) {
    const auto file = ConfigFile::parse(
        "communicators = ({call = \"MPI_Comm_split\"; order = \"socket, node\"; size = 4;},\n"
        "{Order = [1, 0]; call = \"dup\"; sequence = 2;});",
        "f");
    EXPECT_EQ(join(Rule::parse_all(file.values.at("communicators").text), "|",
                   [](const Rule &rule) {
                       return rule.call + std::to_string(rule.size) +
                              std::to_string(rule.sequence) + rule.order;
                   }),
              "split40socket,node|dup021,0");
    for (const auto &[text, message] :
         {std::pair{"call = \"splt\"; order = \"spread\"", "Did you mean split?"},
          {"call = \"dup\"", "needs a call and an order"},
          {"call = \"dup\"; order = \"auto\"", "cannot be 'auto'"},
          {"call = \"dup\"; order = \"spread\"; size = 0", "size is '0'"},
          {"call = \"dup\"; order = \"spread\"; colour = 1", "has no 'colour'"}}) {
        const std::string problem =
            ConfigFile::parse(std::string("communicators = (\n{") + text + "});", "f").problem;
        EXPECT_NE(problem.find("the rule on line 2"), std::string::npos) << problem;
        EXPECT_NE(problem.find(message), std::string::npos) << problem;
    }
}

} // namespace
} // namespace radixrank
