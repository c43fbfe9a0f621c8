--[[
  Removes a correction. Gives 'removed', 'missing' or 'conflict'.
  Keys: the tenant's corrections, and those of note.lua.
  Arguments: the prefix, those of note.lua, the id, the version that it must have or '', the JSON of the removal or ''
  to erase the history too, then the fields of :index and of :similar that may name it.
]]
--@include corrections.lua
--@include note.lua

local id, replaces, removal, indexed, filed = unpack(ARGV, 7)
local old = present(id)
if not old then return removal == '' and redis.call('HDEL', history, id) == 1 and 'removed' or 'missing' end
if replaces ~= '' and tonumber(replaces) ~= old.version then return 'conflict' end

redis.call('HDEL', entries, id)
redis.call('ZREM', order, id)
count(old.pair, -1)
for key, fields in pairs({ [index] = indexed, [similar] = filed }) do
  for field in string.gmatch(fields, '%S+') do
    local words = table.concat(wordsBut(key, field, id), ' ')
    if words == '' then redis.call('HDEL', key, field) else redis.call('HSET', key, field, words) end
  end
end
if redis.call('EXISTS', entries) == 0 then redis.call('UNLINK', index, similar) end
if removal == '' then
  redis.call('HDEL', history, id)
else
  addToHistory(id, string.format('%d %d - %s %s\n%s', old.version + 1, now(), old.pair, removal, old.revision))
end
for field in string.gmatch(indexed, '%S+') do changed(old.pair, field) end
noteChanges()
return 'removed'
