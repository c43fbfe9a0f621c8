--[[
  Says whether a part that take-follower.lua leased may now be sent in its request's slot.
  Keys: the provider's, the job's, and the tenant's ledger and budget.
  Arguments: those of take-follower.lua, and the receipt for the part before.
]]
--@include lone-job.lua
--@include ../../state/lua/receipt.lua

takeReceipt(ARGV[6])
local provider, job = openProvider(ARGV[1]), openJob(ARGV[4], ARGV[5])
return hasProviderToItself(provider, cjson.decode(ARGV[2]), ARGV[3], job) and 1 or 0
