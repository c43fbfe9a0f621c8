--[[
  Counts a request that failed, before its jobs hear of it: one that then ends must show it.
  Keys: the tenant's ledger and budget, and the records of the request's jobs.
  Arguments: the receipt.
]]
--@include ../../state/lua/receipt.lua

takeReceipt(ARGV[1])
