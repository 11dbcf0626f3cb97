-- 1. Refuse the whole batch if another writer has counted one of its posts meanwhile.
local seen = plan.seen
for i = 1, #seen, 2 do
  if redis.call('SISMEMBER', prefix .. seen[i], seen[i + 1]) == 1 then return 'seen' end
end

-- 2. Record the posts and their rows.
for i = 1, #seen, 2 do redis.call('SADD', prefix .. seen[i], seen[i + 1]) end
for _, list in ipairs(plan.lists) do redis.call('RPUSH', prefix .. list, next_blob()) end
for shard, size in pairs(plan.sizes) do redis.call('HINCRBY', prefix .. 'sizes', shard, size) end
for _, total in ipairs(plan.totals) do redis.call('HINCRBY', prefix .. total[1], total[2], total[3]) end
for counter, amount in pairs(plan.counters) do add(counter, amount) end

-- 3. Record each bad record once, however often its file is replayed.
for _, rejection in ipairs(plan.rejections) do
  if redis.call('SADD', prefix .. rejection[1], rejection[2]) == 1 then
    add('rejected', 1)
    redis.call('LPUSH', prefix .. 'rejections', rejection[3])
    redis.call('LTRIM', prefix .. 'rejections', 0, plan.rejections_kept - 1)
  end
end

-- 4. Move the offsets, so that they can never run ahead of the counts or behind them.
move_offsets()
return add('bytes', 0)
