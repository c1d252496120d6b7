# The least that compute-agentx needs of Nomad's API. It only reads.
#
#   nomad acl policy apply compute-agentx nomad-policy.hcl
#   nomad acl token create -name compute-agentx -policy compute-agentx

# The id of the node that the local agent runs.
agent {
  policy = "read"
}

# The node's totals, and the list of its allocations.
node {
  policy = "read"
}

# Nomad leaves out of that list every allocation whose job the token can't read.
namespace "*" {
  capabilities = ["read-job"]
}
